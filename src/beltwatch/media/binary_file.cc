#include "beltwatch/media/binary_file.h"

#include <algorithm>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"

namespace beltwatch {

BinaryFile::BinaryFile(const std::filesystem::path& path) {
  std::error_code code;
  size_ = static_cast<std::int64_t>(std::filesystem::file_size(path, code));
  file_.pubsetbuf(nullptr, 0);
  if (code || file_.open(path, std::ios::in | std::ios::binary) == nullptr) {
    ReadFile(path, SIZE_MAX);  // Fails in the same way, and names the cause.
    throw Error("{}: cannot be read", path.string());
  }
  if (size_ == 0) throw Error("{}: is empty", path.string());
}

std::string BinaryFile::Bytes(std::int64_t offset, std::int64_t count) {
  constexpr std::int64_t kWindowBytes = 4096;
  count = std::min(count, size_ - offset);
  if (offset < 0 || count <= 0) return {};
  if (offset < window_offset_ || offset + count > window_offset_ + std::ssize(window_)) {
    window_offset_ = offset;
    window_.resize(std::min(std::max(count, kWindowBytes), size_ - offset));
    file_.pubseekpos(offset);
    window_.resize(file_.sgetn(window_.data(), std::ssize(window_)));
  }
  return window_.substr(offset - window_offset_, count);
}

bool BinaryFile::Has(std::int64_t offset, std::string_view bytes) {
  return Bytes(offset, std::ssize(bytes)) == bytes;
}

std::int64_t BinaryFile::Number(std::int64_t offset, int bytes, ByteOrder order) {
  std::string digits = Bytes(offset, bytes);
  if (std::ssize(digits) != bytes) return 0;
  if (order == ByteOrder::kLittle) std::ranges::reverse(digits);
  std::int64_t number = 0;
  for (const char digit : digits) number = number * 256 + static_cast<unsigned char>(digit);
  return number;
}

}  // namespace beltwatch
