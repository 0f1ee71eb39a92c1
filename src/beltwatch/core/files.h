#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace beltwatch {

// A file's bytes. Throws Error if it is missing, a folder, unreadable or over `max_bytes`.
std::string ReadFile(const std::filesystem::path& path, size_t max_bytes);

// An output that appears whole or not at all. Write to path(), a hidden neighbour of the target
// with the same extension, then call Commit(); otherwise the destructor removes it.
class PendingFile {
 public:
  // Makes the target's folder. Throws Error if the target could not be written.
  explicit PendingFile(std::filesystem::path target);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& path() const { return pending_; }
  void Commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path pending_;
};

// Whether a written file must have reached the disk, and so survive a power cut, on return.
enum class Flush : bool { kNo, kYes };

// Replaces `path` with `bytes` in one step.
void WriteFile(const std::filesystem::path& path, std::string_view bytes, Flush flush = Flush::kNo);

// Throws Error if `output` is `input`, under any name or link.
void RefuseOverwrite(const std::filesystem::path& input, const std::filesystem::path& output);

// Throws Error if `folder` exists and is anything but an empty folder.
void RequireFreshFolder(const std::filesystem::path& folder);

// Orders names as people do: "frame2" before "Frame10".
bool NaturalLess(std::string_view a, std::string_view b);

// Lowers ASCII letters and leaves other bytes alone.
std::string Lowercase(std::string text);

}  // namespace beltwatch
