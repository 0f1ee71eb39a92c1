#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace beltwatch {

enum class ByteOrder : std::uint8_t { kBig, kLittle };

// Reads small pieces from anywhere in a file.
class BinaryFile {
 public:
  // Throws Error if the file is missing, a folder, unreadable or empty.
  explicit BinaryFile(const std::filesystem::path& path);

  std::int64_t size() const { return size_; }

  // Up to `count` bytes; fewer where the file ends.
  std::string Bytes(std::int64_t offset, std::int64_t count);
  bool Has(std::int64_t offset, std::string_view bytes);

  // An unsigned number of 1 to 7 bytes, or 0 if the file ends first.
  std::int64_t Number(std::int64_t offset, int bytes, ByteOrder order = ByteOrder::kBig);

 private:
  std::filebuf file_;
  std::int64_t size_ = 0;
  std::string window_;  // The bytes last read from the file, which start at window_offset_.
  std::int64_t window_offset_ = 0;
};

}  // namespace beltwatch
