#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "beltwatch/media/binary_file.h"
#include "beltwatch/media/orientation.h"

namespace beltwatch {

enum class PictureFormat : std::uint8_t { kJpeg, kPng, kBmp, kTiff, kWebp };

// What can be known of a picture without decoding it.
struct PictureHeader {
  PictureFormat format = PictureFormat::kJpeg;
  cv::Size stored_size;
  Orientation orientation;
  std::int64_t first_scan = 0;  // JPEG: where the coded pixels start.
  bool single_scan = false;     // JPEG: whether one scan holds them all.
};

// The format that the file's first bytes announce, if any.
std::optional<PictureFormat> SniffPicture(BinaryFile& file);

// Throws Error if the file is unreadable, not a picture, cut inside its header or too large.
PictureHeader ReadPictureHeader(const std::filesystem::path& path);

// Throws Error naming `name` if the size is over kMaxPicturePixels.
void RequireSizeWithinLimit(std::int64_t width, std::int64_t height, std::string_view name);

}  // namespace beltwatch
