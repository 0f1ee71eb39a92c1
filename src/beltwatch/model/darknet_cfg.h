#pragma once

#include <string>
#include <string_view>

#include "beltwatch/model/model.h"

namespace beltwatch {

// The network that a Darknet .cfg describes, without weights and with classes named by number.
// It stretches pictures to the size in [net], as Darknet does.
// Throws Error, naming `file_name` and the line, for a layer or a setting that would make Darknet
// compute something we cannot.
DetectorModel ParseDarknetCfg(std::string_view text, const std::string& file_name);

}  // namespace beltwatch
