#include "beltwatch/store/retention.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

// So that a new event never waits long for the writer.
constexpr int kMostRemovals = 500;

// The audit trail and coverage are small, and a yearly review needs them.
constexpr double kLeastJournalDays = 400;
constexpr double kSecondsPerDay = 86'400;

struct Usage {
  explicit Usage(const sql::Database& database) {
    sql::Statement row(database,
                       "SELECT picture_bytes, clip_bytes, judged_bytes,"
                       " (page_count - freelist_count) * page_size FROM totals,"
                       " pragma_page_count, pragma_freelist_count, pragma_page_size");
    row.executeStep();
    clips = row.getColumn(1).getInt64();
    judged = row.getColumn(2).getInt64();
    all = row.getColumn(0).getInt64() + clips + row.getColumn(3).getInt64();
  }

  std::int64_t all;
  std::int64_t clips;
  std::int64_t judged;
};

// Files go before their rows, because on a full disk a row cannot be deleted until there is room.
// Each method returns false if the oldest of its kind is younger than `before_s`, or there is none.
class Remover {
 public:
  Remover(const sql::Database& database, const StoreFolder& folder)
      : database_(database), folder_(folder) {}

  bool OldestClip(double before_s) {
    const std::optional<Candidate> oldest = Oldest("clip_bytes > 0", before_s);
    if (!oldest) return false;
    fs::remove(folder_.Clip(oldest->id));
    sql::Execute(database_, "UPDATE events SET clip_bytes = 0 WHERE id = ?", oldest->id);
    return true;
  }

  bool OldestEvent(double before_s, bool judged_too) {
    const std::optional<Candidate> oldest =
        Oldest(judged_too ? "1" : "judgement IS NULL", before_s);
    if (!oldest) return false;
    const std::int64_t id = oldest->id;
    fs::remove(folder_.Clip(id));
    if (oldest->picture.has_filename()) fs::remove(folder_.Shelf(id) / oldest->picture.filename());
    sql::Execute(database_, "DELETE FROM events WHERE id = ?", id);
    // With the shelf goes any file that a crash left there without a row.
    const std::int64_t first = id - id % StoreFolder::kEventsPerShelf;
    if (!sql::Number(database_, "SELECT id FROM events WHERE id >= ? AND id < ?", first,
                     first + StoreFolder::kEventsPerShelf)) {
      fs::remove_all(folder_.Shelf(id));
    }
    return true;
  }

 private:
  struct Candidate {
    std::int64_t id;
    fs::path picture;
  };

  std::optional<Candidate> Oldest(const std::string& condition, double before_s) {
    if (removals_ == kMostRemovals) return std::nullopt;
    sql::Statement row(database_, "SELECT id, picture, open_s FROM events WHERE " + condition +
                                      " ORDER BY id LIMIT 1");
    if (!row.executeStep() || row.getColumn(2).getDouble() >= before_s) return std::nullopt;
    ++removals_;
    return Candidate{row.getColumn(0).getInt64(), row.getColumn(1).getString()};
  }

  const sql::Database& database_;
  const StoreFolder& folder_;
  int removals_ = 0;
};

}  // namespace

std::int64_t ApplyRetention(sql::Database& database, const StoreFolder& folder,
                            const StoreOptions& options, double open_s,
                            std::int64_t shortfall_bytes) {
  Remover remover(database, folder);
  Usage usage(database);
  // If something else is filling the disk, giving up all the evidence would not stop it.
  const std::int64_t allowed =
      std::clamp(shortfall_bytes > 0 ? usage.all - shortfall_bytes : options.quota_bytes,
                 options.quota_bytes / 10, options.quota_bytes);
  constexpr double kAnyAge = std::numeric_limits<double>::infinity();
  // Clips are the bulk, and verdicts were someone's work, but neither may crowd out new events.
  while (usage.all > allowed && ((usage.clips > allowed / 2 && remover.OldestClip(kAnyAge)) ||
                                 remover.OldestEvent(kAnyAge, usage.judged > allowed / 4) ||
                                 remover.OldestClip(kAnyAge))) {
    usage = Usage(database);
  }

  const double expiry_s = open_s - options.keep_days * kSecondsPerDay;
  while (remover.OldestEvent(expiry_s, false) || remover.OldestClip(expiry_s)) {
  }
  for (const char* table : {"audit", "coverage"}) {
    sql::Execute(database,
                 fmt::format("DELETE FROM {0} WHERE open_s < ? AND id IN"
                             " (SELECT id FROM {0} ORDER BY id LIMIT {1})",
                             table, kMostRemovals),
                 std::min(expiry_s, open_s - kLeastJournalDays * kSecondsPerDay));
  }
  return Usage(database).all;
}

}  // namespace beltwatch
