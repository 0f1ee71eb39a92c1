#pragma once

#include <memory>
#include <string>

#include "beltwatch/media/demuxer.h"

namespace beltwatch {

// Decodes a video file or a camera's stream. After damage it gives no frame until the next
// keyframe; a file reports each such stretch with an Error, a camera only by its sequence numbers.
std::unique_ptr<Source> OpenVideo(VideoKind kind, const std::string& location,
                                  const SourceOptions& options);

}  // namespace beltwatch
