#include "beltwatch/core/files.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "beltwatch/core/error.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string LastError() { return std::generic_category().message(errno); }

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Removes the number that starts `text` and returns it without its leading zeros.
std::string_view TakeNumber(std::string_view& text) {
  std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsDigit));
  text.remove_prefix(digits.size());
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  return digits;
}

}  // namespace

std::string ReadFile(const fs::path& path, size_t max_bytes) {
  std::error_code code;
  const auto size = fs::file_size(path, code);
  if (code == std::errc::no_such_file_or_directory) throw Error("{}: no such file", path.string());
  if (code == std::errc::is_a_directory) throw Error("{}: is a folder, not a file", path.string());
  if (code) throw Error("{}: cannot be read: {}", path.string(), code.message());
  if (size > max_bytes) {
    throw Error("{}: {} bytes is over the limit of {}", path.string(), size, max_bytes);
  }
  std::string bytes(size, '\0');
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file || std::fread(bytes.data(), 1, size, file.get()) != size) {
    throw Error("{}: cannot be read: {}", path.string(), LastError());
  }
  return bytes;
}

PendingFile::PendingFile(fs::path target) : target_(std::move(target)) {
  std::error_code code;
  if (!target_.has_filename() || fs::is_directory(target_, code)) {
    throw Error("{}: is a folder, not a file", target_.string());
  }
  if (fs::is_other(target_, code)) throw Error("{}: is not an ordinary file", target_.string());
  if (target_.has_parent_path()) fs::create_directories(target_.parent_path(), code);
  pending_ =
      target_.parent_path() / fmt::format(".partial-{}-{:x}{}", getpid(), fs::hash_value(target_),
                                          target_.extension().string());
  if (!File(std::fopen(pending_.c_str(), "wb"))) {
    throw Error("{}: cannot be written: {}", target_.string(), LastError());
  }
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  fs::remove(pending_, ignored);
}

void PendingFile::Commit() {
  std::error_code code;
  fs::rename(pending_, target_, code);
  if (code) throw Error("{}: cannot be written: {}", target_.string(), code.message());
}

void WriteFile(const fs::path& path, std::string_view bytes, Flush flush) {
  PendingFile pending(path);
  const File file(std::fopen(pending.path().c_str(), "wb"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || (flush == Flush::kYes && fsync(fileno(file.get())) != 0)) {
    throw Error("{}: cannot be written: {}", path.string(), LastError());
  }
  pending.Commit();
}

void RefuseOverwrite(const fs::path& input, const fs::path& output) {
  std::error_code absent;
  if (fs::equivalent(input, fs::weakly_canonical(output, absent), absent)) {
    throw Error("{}: is also an input and would be overwritten; choose another output",
                output.string());
  }
}

void RequireFreshFolder(const fs::path& folder) {
  std::error_code code;
  const fs::path resolved = fs::weakly_canonical(folder, code);
  if (fs::exists(resolved, code) && !(fs::is_directory(resolved) && fs::is_empty(resolved))) {
    throw Error("{}: already exists; choose a new or empty folder", folder.string());
  }
}

bool NaturalLess(std::string_view a, std::string_view b) {
  const bool tie_break = a < b;
  while (!a.empty() && !b.empty()) {
    if (IsDigit(a[0]) && IsDigit(b[0])) {
      const std::string_view x = TakeNumber(a);
      const std::string_view y = TakeNumber(b);
      if (x != y) return std::pair(x.size(), x) < std::pair(y.size(), y);
    } else {
      const auto x = static_cast<unsigned char>(Lower(a[0]));
      const auto y = static_cast<unsigned char>(Lower(b[0]));
      if (x != y) return x < y;
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.size() == b.size() ? tie_break : a.empty();
}

std::string Lowercase(std::string text) {
  std::ranges::transform(text, text.begin(), Lower);
  return text;
}

}  // namespace beltwatch
