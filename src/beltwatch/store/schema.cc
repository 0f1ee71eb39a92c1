#include "beltwatch/store/schema.h"

#include <SQLiteCpp/Transaction.h>
#include <fmt/format.h>
#include <sqlite3.h>

namespace beltwatch {
namespace {

constexpr int kApplicationId = 0x424C5457;  // "BLTW"

// Times ending in _ms are UTC. `open_s` is the time for which the store had been open in all.
constexpr const char* kSchema = R"(
CREATE TABLE totals (
  open_s REAL NOT NULL,
  picture_bytes INTEGER NOT NULL,
  clip_bytes INTEGER NOT NULL,
  judged_bytes INTEGER NOT NULL);
INSERT INTO totals VALUES (0, 0, 0, 0);

-- One row for each combination that has occurred. A filter picks among these few rows, and a page
-- merges their events, so that no combination of filters needs a scan.
CREATE TABLE facets (
  id INTEGER PRIMARY KEY,
  camera TEXT NOT NULL,
  kind TEXT NOT NULL,
  action TEXT NOT NULL,
  class TEXT NOT NULL,
  verdict INTEGER NOT NULL CHECK (verdict BETWEEN 0 AND 4),
  size_band_mm INTEGER NOT NULL,  -- -1 if the size is unknown.
  UNIQUE (camera, kind, action, class, verdict, size_band_mm));

CREATE TABLE contexts (
  id INTEGER PRIMARY KEY,
  model TEXT NOT NULL,
  settings TEXT NOT NULL,
  belt_corners TEXT NOT NULL,
  UNIQUE (model, settings, belt_corners));

CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time_ms INTEGER NOT NULL,
  open_s REAL NOT NULL,
  facet INTEGER NOT NULL REFERENCES facets,
  context INTEGER NOT NULL REFERENCES contexts,
  score REAL NOT NULL,
  size_mm REAL,
  geometry TEXT NOT NULL,  -- JSON: the picture's size, the box and the other objects.
  picture TEXT NOT NULL,
  picture_bytes INTEGER NOT NULL,
  clip_bytes INTEGER NOT NULL,
  judgement TEXT);  -- JSON, but for the verdict itself.
CREATE INDEX events_by_facet ON events (facet, time_ms, id, size_mm);
CREATE INDEX unjudged_events ON events (id) WHERE judgement IS NULL;
CREATE INDEX events_with_clips ON events (id) WHERE clip_bytes > 0;

CREATE TABLE audit (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time_ms INTEGER NOT NULL,
  open_s REAL NOT NULL,
  who TEXT NOT NULL,
  action TEXT NOT NULL,
  camera TEXT NOT NULL,
  event INTEGER NOT NULL,
  detail TEXT NOT NULL);

CREATE TABLE coverage (
  id INTEGER PRIMARY KEY,
  open_s REAL NOT NULL,
  camera TEXT NOT NULL,
  start_ms INTEGER NOT NULL,
  end_ms INTEGER NOT NULL,
  state INTEGER NOT NULL,
  reason TEXT NOT NULL);
CREATE INDEX coverage_by_camera ON coverage (camera, end_ms, start_ms);

CREATE TABLE backlog (
  id INTEGER PRIMARY KEY,
  topic TEXT NOT NULL,
  payload TEXT NOT NULL);
)";

// Adds a row's files to the totals, or takes them off.
std::string Tally(char sign, const char* row) {
  return fmt::format(
      "UPDATE totals SET picture_bytes = picture_bytes {0} {1}.picture_bytes,"
      " clip_bytes = clip_bytes {0} {1}.clip_bytes,"
      " judged_bytes = judged_bytes {0} {1}.picture_bytes * ({1}.judgement IS NOT NULL);",
      sign, row);
}

}  // namespace

int StoreFormatOf(const sql::Database& database) {
  if (sql::Number(database, "SELECT count(*) FROM sqlite_schema") == 0) return 0;
  const auto format = static_cast<int>(*sql::Number(database, "PRAGMA user_version"));
  if (sql::Number(database, "PRAGMA application_id") != kApplicationId || format < 1) {
    throw SQLite::Exception("not an event store", SQLITE_NOTADB);
  }
  return format;
}

void CreateStoreSchema(sql::Database& database) {
  SQLite::Transaction transaction(database);
  database.exec(kSchema);
  database.exec(
      fmt::format("CREATE TRIGGER event_added AFTER INSERT ON events BEGIN {0} END;"
                  "CREATE TRIGGER event_removed AFTER DELETE ON events BEGIN {1} END;"
                  "CREATE TRIGGER event_changed AFTER UPDATE ON events BEGIN {1} {0} END;"
                  "PRAGMA application_id = {2}; PRAGMA user_version = {3};",
                  Tally('+', "new"), Tally('-', "old"), kApplicationId, kStoreFormat));
  transaction.commit();
}

}  // namespace beltwatch
