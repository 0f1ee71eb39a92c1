#include "beltwatch/store/folder.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <unistd.h>

#include "beltwatch/core/text.h"
#include "beltwatch/core/utc.h"

namespace beltwatch {

namespace fs = std::filesystem;

constexpr std::string_view kAsidePrefix = "damaged-";

StoreFile::StoreFile(fs::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  Check(descriptor_.get() >= 0);
}

void StoreFile::Check(bool succeeded) const {
  const std::error_code cause(errno, std::generic_category());
  if (!succeeded) throw fs::filesystem_error("", path_, cause);
}

void StoreFile::Overwrite(std::string_view bytes) const {
  for (off_t done = 0; done < std::ssize(bytes);) {
    const std::string_view rest = bytes.substr(done);
    const ssize_t written = pwrite(descriptor_.get(), rest.begin(), rest.size(), done);
    Check(written > 0);
    done += written;
  }
}

void StoreFile::Sync() const { Check(fsync(descriptor_.get()) == 0); }

bool StoreFile::TryLock() const {
  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) == 0) return true;
  Check(errno == EWOULDBLOCK);
  return false;
}

fs::path StoreFolder::Shelf(std::int64_t id) const {
  return evidence() / std::to_string(id - id % kEventsPerShelf);
}

fs::path StoreFolder::Clip(std::int64_t id) const { return Shelf(id) / fmt::format("{}.mp4", id); }

void StoreFolder::Keep(const fs::path& file, const fs::path& target) const {
  StoreFile(file, O_RDONLY).Sync();
  if (fs::create_directories(target.parent_path())) {
    StoreFile(evidence(), O_RDONLY).Sync();
    StoreFile(root, O_RDONLY).Sync();
  }
  fs::rename(file, target);
  StoreFile(target.parent_path(), O_RDONLY).Sync();
}

fs::path StoreFolder::SetAside() const {
  const std::string name = fmt::format("{}{:%Y%m%d-%H%M%S}", kAsidePrefix,
                                       std::chrono::floor<std::chrono::seconds>(UtcNow()));
  fs::path aside = root / name;
  for (int n = 2; !fs::create_directory(aside); ++n) aside = root / fmt::format("{}-{}", name, n);
  // The evidence goes last: left without a database by a crash, it is set aside at the next start.
  for (const fs::path& part :
       {database(), database().concat("-wal"), database().concat("-shm"), evidence()}) {
    if (fs::exists(part)) fs::rename(part, aside / part.filename());
  }
  return aside;
}

std::int64_t StoreFolder::IdBoundFromEvidence() const {
  std::int64_t bound = 0;
  std::error_code absent;
  for (const fs::path& shelf : fs::directory_iterator(evidence(), absent)) {
    const double first = ParseNumber(shelf.filename().native()).value_or(-1);
    if (first < 0 || first > 1e15) continue;
    bound = std::max(bound, static_cast<std::int64_t>(first) + kEventsPerShelf);
  }
  for (const fs::path& part : fs::directory_iterator(root, absent)) {
    if (!part.filename().native().starts_with(kAsidePrefix)) continue;
    bound = std::max(bound, StoreFolder{part}.IdBoundFromEvidence());
  }
  return bound;
}

}  // namespace beltwatch
