#include "beltwatch/store/event_ids.h"

#include <fcntl.h>

#include <fstream>
#include <optional>

#include "beltwatch/core/checksum.h"
#include "beltwatch/core/error.h"

namespace beltwatch {
namespace {

constexpr std::int64_t kBlock = 1000;

// Always of one length, and far shorter than a disk sector.
std::string IdLine(std::int64_t reserved) {
  const std::string line = fmt::format("beltwatch-ids 1 {:019}", reserved);
  return fmt::format("{} {}\n", line, Checksum(line));
}

std::optional<std::int64_t> ReadReserved(const std::filesystem::path& file) {
  std::string name, format, checksum;
  std::int64_t reserved = 0;
  const bool read = !!(std::ifstream(file) >> name >> format >> reserved >> checksum);
  if (!read || !IdLine(reserved).ends_with(" " + checksum + "\n")) return std::nullopt;
  return reserved;
}

}  // namespace

EventIds::EventIds(const StoreFolder& folder, std::int64_t highest_stored) : file_(folder.ids()) {
  if (const std::optional<std::int64_t> reserved = ReadReserved(file_)) {
    last_ = std::max(*reserved, highest_stored);
  } else if (const std::int64_t known = std::max(highest_stored, folder.IdBoundFromEvidence())) {
    last_ = known + kBlock;  // Alarms may have had numbers that never reached the database.
  }
  TrySave(last_ + kBlock);
}

EventIds::~EventIds() { TrySave(last_); }

std::int64_t EventIds::Next() {
  const std::int64_t id = ++last_;
  if (id > reserved_) {
    const std::scoped_lock lock(file_mutex_);
    TrySave(last_ + kBlock);
  }
  return id;
}

void EventIds::TopUp() {
  const std::scoped_lock lock(file_mutex_);
  if (reserved_ - last_ < kBlock / 2 || !std::filesystem::exists(file_)) Save(last_ + kBlock);
}

void EventIds::Save(std::int64_t reserved) {
  const StoreFile file(file_, O_WRONLY | O_CREAT);
  file.Overwrite(IdLine(reserved));
  file.Sync();
  StoreFile(file_.parent_path(), O_RDONLY).Sync();
  reserved_ = reserved;
}

void EventIds::TrySave(std::int64_t reserved) {
  try {
    Save(reserved);
  } catch (const std::filesystem::filesystem_error&) {  // NOLINT(bugprone-empty-catch)
    // An alarm needs its number whatever the disk does. TopUp() tries again and reports it.
  }
}

}  // namespace beltwatch
