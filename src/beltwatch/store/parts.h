#pragma once

#include <atomic>
#include <deque>

#include "beltwatch/store/database.h"
#include "beltwatch/store/event_ids.h"
#include "beltwatch/store/event_store.h"

namespace beltwatch {

// What the files that implement EventStore share.
struct EventStore::Parts {
  explicit Parts(StoreOptions settings);

  // The time for which the store has been open, over all its runs. Ages are measured by it.
  double OpenSeconds() const { return open_s_at_zero + options.monotonic_clock().count(); }

  StoreOptions options;
  StoreFolder folder;
  std::optional<StoreFile> lock;
  StoreDatabase database;
  std::optional<EventIds> ids;  // Absent when reading only.
  std::atomic<double> open_s_at_zero = 0;
  std::atomic<std::int64_t> used_bytes = 0;
  std::atomic<std::int64_t> free_bytes = 0;
  std::atomic<bool> under_floor = false;

  std::mutex maintenance_mutex;
  std::string audited_damage;

  std::mutex conversion_mutex;
  std::deque<std::filesystem::path> converted_clips;  // Oldest first.
};

// Throws Error unless `limit` is 1 to kMaxPageSize.
void RequirePageSize(int limit);

void InsertAudit(const sql::Database& database, const AuditEntry& entry, double open_s);

}  // namespace beltwatch
