#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "beltwatch/core/frame.h"

namespace beltwatch {

// Larger pictures and video frames are refused before they are decoded.
constexpr std::int64_t kMaxPicturePixels = 64'000'000;

constexpr int kMinThumbnailSide = 64;
constexpr int kDefaultPictureQuality = 92;

// Whether the extension, in any letter case, is that of a picture format we read.
bool HasPictureExtension(const std::filesystem::path& path);

// The pictures directly in `folder`, in natural order, without hidden files.
std::vector<std::filesystem::path> ListPictures(const std::filesystem::path& folder);

// Decodes a picture and turns it upright as its EXIF tag says. Safe to call from many threads.
// Throws Error if it is missing, empty, truncated, not a picture or too large.
Frame ReadPicture(const std::filesystem::path& path);

// As ReadPicture, with the same errors, but faster where the format can give a smaller picture.
// It shrinks no side below kMinThumbnailSide.
Frame ReadThumbnail(const std::filesystem::path& path);

// The picture's alpha as CV_8UC1, upright, or an empty matrix if it has none.
cv::Mat ReadOpacity(const std::filesystem::path& path);

// The size that ReadPicture would give, from the header alone: damage after it goes unnoticed.
cv::Size ReadPictureSize(const std::filesystem::path& path);

// Encodes a CV_8UC3 RGB picture. `quality` runs from 1 to 100.
std::string EncodeJpeg(const cv::Mat& rgb, int quality = kDefaultPictureQuality);

// Writes a CV_8UC3 RGB picture, whole or not at all, in the format that the extension names.
void WritePicture(const std::filesystem::path& path, const cv::Mat& rgb);

}  // namespace beltwatch
