#include "beltwatch/media/truncation.h"

#include <algorithm>
#include <bit>

#include "beltwatch/media/binary_file.h"

namespace beltwatch {
namespace {

// Each of these walks from one part of the file to the next by their stated lengths. A part of no
// known kind ends the walk, as recorders leave padding and notes after a whole file.

bool IsTruncatedMp4(BinaryFile& file) {
  bool has_index = false;
  bool awaits_data = false;
  for (std::int64_t at = 0; at + 8 <= file.size();) {
    const std::string type = file.Bytes(at + 4, 4);
    std::int64_t length = file.Number(at, 4);
    if (length == 1) length = file.Number(at + 9, 7);
    if (type == "moov") has_index = true;
    if (type == "moof" || type == "mdat") awaits_data = type == "moof";
    if (length < 8) break;  // It runs to the end of the file.
    at += length;
    if (at > file.size() && (type == "moov" || type == "moof" || type == "mdat")) return true;
  }
  return !has_index || awaits_data;
}

bool IsTruncatedMatroska(BinaryFile& file) {
  constexpr std::int64_t kSegment = 0x18538067, kCluster = 0x1F43B675, kSimpleBlock = 0xA3;
  const auto width_at = [&](std::int64_t at) {
    return std::countl_zero(static_cast<std::uint8_t>(file.Number(at, 1))) + 1;
  };
  for (std::int64_t at = 0; at < file.size();) {
    const int id_width = width_at(at);
    const int width = width_at(at + id_width);
    if (id_width > 4 || width > 8) break;
    const std::int64_t id = file.Number(at, id_width);
    const std::int64_t all_ones = (std::int64_t{1} << (7 * width)) - 1;
    at += id_width + width;
    const int value_width = std::min(width, 7);
    const std::int64_t length = file.Number(at - value_width, value_width) & all_ones;
    if (length == all_ones) continue;  // Written live, with no length: walk what is inside.
    at += length;
    if (id == kSegment) return at > file.size();
    if (at > file.size()) return id == kCluster || id == kSimpleBlock;
  }
  return false;
}

bool IsTruncatedAvi(BinaryFile& file) {
  constexpr std::int64_t kNoLength = 0xFFFFFFFF;
  for (std::int64_t at = 0; at + 8 <= file.size();) {
    const bool is_list = file.Has(at, "RIFF") || file.Has(at, "LIST");
    const std::int64_t length = file.Number(at + 4, 4, ByteOrder::kLittle);
    if (is_list && (length == 0 || length == kNoLength)) {
      at += 12;  // Written live, with no length: walk what is inside.
      continue;
    }
    const bool is_stream_data = file.Has(at, "0");
    if (at + 8 + length > file.size()) return is_list || is_stream_data;
    if (length == 0 && !is_stream_data) break;
    at += 8 + length + length % 2;
  }
  return false;
}

bool IsTruncatedFlv(BinaryFile& file) {
  constexpr std::int64_t kAudioTag = 8, kVideoTag = 9, kScriptTag = 18;
  for (std::int64_t at = 13; at < file.size(); at += 4) {
    const std::int64_t tag = file.Number(at, 1);
    if (tag != kAudioTag && tag != kVideoTag && tag != kScriptTag) break;
    at += 11 + file.Number(at + 1, 3);
    if (at > file.size()) return true;
  }
  return false;
}

// MPEG-TS states no length, but is made of equal packets that start with 'G'.
bool IsTruncatedTs(BinaryFile& file) {
  constexpr int kPacketsToMatch = 8;
  const auto prefix_of = [](std::int64_t stride) { return stride == 192 ? 4 : 0; };  // M2TS.
  const auto packets_lead_to = [&](std::int64_t end, std::int64_t stride) {
    const std::int64_t last = end - stride + prefix_of(stride);
    for (int i = 0; i < kPacketsToMatch; ++i) {
      if (!file.Has(last - i * stride, "G")) return false;
    }
    return true;
  };
  for (const std::int64_t stride : {188, 192, 204}) {
    for (std::int64_t spare = 0; spare < stride; ++spare) {
      const std::int64_t end = file.size() - spare;
      if (packets_lead_to(end, stride)) return file.Has(end + prefix_of(stride), "G");
    }
  }
  return false;
}

}  // namespace

bool IsTruncatedVideo(const std::filesystem::path& path) {
  BinaryFile file(path);
  if (file.Has(4, "ftyp")) return IsTruncatedMp4(file);
  if (file.Has(0, "\x1A\x45\xDF\xA3")) return IsTruncatedMatroska(file);
  if (file.Has(0, "RIFF") && file.Has(8, "AVI ")) return IsTruncatedAvi(file);
  if (file.Has(0, "FLV\1")) return IsTruncatedFlv(file);
  return (file.Has(0, "G") || file.Has(4, "G")) && IsTruncatedTs(file);
}

}  // namespace beltwatch
