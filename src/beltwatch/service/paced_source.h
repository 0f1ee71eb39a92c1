#pragma once

#include <memory>
#include <string>

#include "beltwatch/media/open_source.h"

namespace beltwatch {

// Opens what a site calls a camera. A real one is opened as it is. A file, a folder or the
// simulator gives its frames at their own pace, as a camera would, and stays not live(), since its
// end is no fault. `options.stop` must be given.
std::unique_ptr<Source> OpenInRealTime(const std::string& location, const SourceOptions& options);

}  // namespace beltwatch
