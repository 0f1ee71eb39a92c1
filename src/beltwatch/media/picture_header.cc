#include "beltwatch/media/picture_header.h"

#include <cstdlib>

#include "beltwatch/core/error.h"
#include "beltwatch/media/picture.h"

namespace beltwatch {
namespace {

using std::string_view_literals::operator""sv;

constexpr ByteOrder kLittle = ByteOrder::kLittle;
constexpr std::string_view kExifPrefix = "Exif\0\0"sv;

// A header's fields before they are checked. Zero stands for one that was not found.
struct Fields {
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t orientation = 0;
  std::int64_t first_scan = 0;
  bool single_scan = false;
};

// Reads the first directory of a TIFF structure, which is also what EXIF is.
Fields ReadTiff(BinaryFile& file, std::int64_t start) {
  constexpr int kShortType = 3, kWidthTag = 256, kHeightTag = 257, kOrientationTag = 274;
  if (file.Has(start, kExifPrefix)) start += std::ssize(kExifPrefix);
  const ByteOrder order = file.Has(start, "II") ? kLittle : ByteOrder::kBig;
  Fields fields;
  if (file.Number(start + 2, 2, order) != 42) return fields;
  const std::int64_t directory = start + file.Number(start + 4, 4, order);
  const std::int64_t entries = file.Number(directory, 2, order);
  for (std::int64_t i = 0; i < entries; ++i) {
    const std::int64_t entry = directory + 2 + 12 * i;
    const std::int64_t tag = file.Number(entry, 2, order);
    const int bytes = file.Number(entry + 2, 2, order) == kShortType ? 2 : 4;
    const std::int64_t value = file.Number(entry + 8, bytes, order);
    if (tag == kWidthTag) fields.width = value;
    if (tag == kHeightTag) fields.height = value;
    if (tag == kOrientationTag) fields.orientation = value;
  }
  return fields;
}

Fields ReadJpeg(BinaryFile& file) {
  constexpr int kStartOfScan = 0xDA, kExifSegment = 0xE1;
  Fields fields;
  std::int64_t sequential_components = 0;
  for (std::int64_t at = 2; at + 4 <= file.size();) {
    const std::int64_t marker = file.Number(at + 1, 1);
    if (file.Number(at, 1) != 0xFF || marker == 0xFF || marker < 0xC0) {
      ++at;  // Fill or stray bytes between segments.
      continue;
    }
    if (marker == kStartOfScan) {
      fields.first_scan = at;
      fields.single_scan = file.Number(at + 4, 1) == sequential_components;
      return fields;
    }
    // Markers C0 to CF start a frame, but for three that hold tables.
    if (marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
      fields.height = file.Number(at + 5, 2);
      fields.width = file.Number(at + 7, 2);
      if (marker <= 0xC1) sequential_components = file.Number(at + 9, 1);
    } else if (marker == kExifSegment && fields.orientation == 0 && file.Has(at + 4, kExifPrefix)) {
      fields.orientation = ReadTiff(file, at + 4).orientation;
    }
    const bool has_length = marker < 0xD0 || marker > 0xD9;
    at += 2 + (has_length ? file.Number(at + 2, 2) : 0);
  }
  return {};
}

Fields ReadPng(BinaryFile& file) {
  if (!file.Has(12, "IHDR")) return {};
  Fields fields{.width = file.Number(16, 4), .height = file.Number(20, 4)};
  for (std::int64_t at = 8; at < file.size() && !file.Has(at + 4, "IDAT");
       at += 12 + file.Number(at, 4)) {
    if (file.Has(at + 4, "eXIf")) fields.orientation = ReadTiff(file, at + 8).orientation;
  }
  return fields;
}

Fields ReadBmp(BinaryFile& file) {
  if (file.Number(14, 4, kLittle) == 12) {  // OS/2's header.
    return {.width = file.Number(18, 2, kLittle), .height = file.Number(20, 2, kLittle)};
  }
  // A negative height means that the rows run downwards.
  const std::int64_t height = static_cast<std::int32_t>(file.Number(22, 4, kLittle));
  return {.width = file.Number(18, 4, kLittle), .height = std::abs(height)};
}

Fields ReadWebp(BinaryFile& file) {
  constexpr std::int64_t kSizeMask = (1 << 14) - 1;
  Fields fields;
  for (std::int64_t at = 12; at < file.size();) {
    const std::int64_t body = at + 8;
    if (file.Has(at, "VP8 ")) {
      fields.width = file.Number(body + 6, 2, kLittle) & kSizeMask;
      fields.height = file.Number(body + 8, 2, kLittle) & kSizeMask;
    } else if (file.Has(at, "VP8L")) {
      const std::int64_t bits = file.Number(body + 1, 4, kLittle);
      fields.width = (bits & kSizeMask) + 1;
      fields.height = ((bits >> 14) & kSizeMask) + 1;
    } else if (file.Has(at, "EXIF")) {
      fields.orientation = ReadTiff(file, body).orientation;
    }
    const std::int64_t length = file.Number(at + 4, 4, kLittle);
    at = body + length + length % 2;
  }
  return fields;
}

Fields ReadFields(BinaryFile& file, PictureFormat format) {
  switch (format) {
    case PictureFormat::kJpeg:
      return ReadJpeg(file);
    case PictureFormat::kPng:
      return ReadPng(file);
    case PictureFormat::kBmp:
      return ReadBmp(file);
    case PictureFormat::kTiff:
      return ReadTiff(file, 0);
    case PictureFormat::kWebp:
      return ReadWebp(file);
  }
  return {};
}

}  // namespace

std::optional<PictureFormat> SniffPicture(BinaryFile& file) {
  if (file.Has(0, "\xFF\xD8\xFF")) return PictureFormat::kJpeg;
  if (file.Has(0, "\x89PNG\r\n\x1A\n")) return PictureFormat::kPng;
  // Text may start with "BM" too, but then has no small header length.
  if (file.Has(0, "BM") && file.Number(14, 4, kLittle) < 256) return PictureFormat::kBmp;
  if (file.Has(0, "II*\0"sv) || file.Has(0, "MM\0*"sv)) return PictureFormat::kTiff;
  if (file.Has(0, "RIFF") && file.Has(8, "WEBP")) return PictureFormat::kWebp;
  return std::nullopt;
}

PictureHeader ReadPictureHeader(const std::filesystem::path& path) {
  BinaryFile file(path);
  const std::optional<PictureFormat> format = SniffPicture(file);
  if (!format) throw Error("{}: is not a JPEG, PNG, BMP, TIFF or WebP picture", path.string());
  if (format == PictureFormat::kWebp && file.Has(30, "ANIM")) {
    throw Error("{}: is an animation, not a still picture", path.string());
  }
  const Fields fields = ReadFields(file, *format);
  if (fields.width == 0 || fields.height == 0) {
    throw Error("{}: is truncated or damaged: its header is incomplete", path.string());
  }
  RequireSizeWithinLimit(fields.width, fields.height, path.native());
  return {.format = *format,
          .stored_size = {static_cast<int>(fields.width), static_cast<int>(fields.height)},
          .orientation = Orientation::FromExif(static_cast<std::uint32_t>(fields.orientation)),
          .first_scan = fields.first_scan,
          .single_scan = fields.single_scan};
}

void RequireSizeWithinLimit(std::int64_t width, std::int64_t height, std::string_view name) {
  if (height > 0 && width > kMaxPicturePixels / height) {
    throw Error("{}: is too large: {}x{} pixels is over the limit of {} megapixels", name, width,
                height, kMaxPicturePixels / 1'000'000);
  }
}

}  // namespace beltwatch
