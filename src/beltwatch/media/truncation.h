#pragma once

#include <filesystem>

namespace beltwatch {

// Whether an MP4, Matroska, AVI, FLV or MPEG-TS file ends before its own structure does. FFmpeg
// takes most such files for whole ones. Other formats give false.
bool IsTruncatedVideo(const std::filesystem::path& path);

}  // namespace beltwatch
