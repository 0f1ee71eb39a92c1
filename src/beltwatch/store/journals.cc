// The methods of EventStore for the audit trail, coverage and the MQTT backlog.

#include "beltwatch/store/parts.h"

namespace beltwatch {
namespace {

// Appends `span`, less any part that the report has already: a clock that was set back gives the
// same time twice.
void Append(CoverageSpan span, CoverageReport& report) {
  CoverageSpan* last = report.spans.empty() ? nullptr : &report.spans.back();
  if (last != nullptr) span.start = std::max(span.start, last->end);
  if (span.end <= span.start) return;
  (span.state == CoverageState::kInspected     ? report.inspected
   : span.state == CoverageState::kBeltStopped ? report.belt_stopped
                                               : report.gaps[span.reason]) += span.end - span.start;
  if (last != nullptr && last->state == span.state && last->reason == span.reason) {
    last->end = span.end;
  } else {
    report.spans.push_back(std::move(span));
  }
}

}  // namespace

void InsertAudit(const sql::Database& database, const AuditEntry& entry, double open_s) {
  sql::Execute(database, "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", entry.time, open_s,
               entry.who, entry.action, entry.camera, entry.event_id, entry.detail);
}

void EventStore::AddAudit(const AuditEntry& entry) {
  parts_->database.Write(
      [&](sql::Database& database) { InsertAudit(database, entry, parts_->OpenSeconds()); });
}

std::vector<AuditEntry> EventStore::ListAudit(const AuditFilter& filter, int limit) const {
  RequirePageSize(limit);
  std::vector<AuditEntry> entries;
  parts_->database.Read([&](sql::Database& database) {
    sql::Statement row = sql::Query(
        database,
        "SELECT id, time_ms, who, action, camera, event, detail FROM audit"
        " WHERE (?1 IS NULL OR camera = ?1) AND (?2 IS NULL OR action = ?2)"
        " AND (?3 IS NULL OR event = ?3) AND time_ms >= ?4 AND time_ms < ?5 AND id < ?6"
        " ORDER BY id DESC LIMIT ?7",
        filter.camera, filter.action, filter.event_id, filter.from.value_or(UtcTime::min()),
        filter.to.value_or(UtcTime::max()), filter.before_id.value_or(INT64_MAX), limit);
    while (row.executeStep()) {
      entries.push_back({row.getColumn(0).getInt64(), sql::TimeIn(row.getColumn(1)),
                         row.getColumn(2).getString(), row.getColumn(3).getString(),
                         row.getColumn(4).getString(), row.getColumn(5).getInt64(),
                         row.getColumn(6).getString()});
    }
  });
  return entries;
}

void EventStore::AddCoverage(const std::vector<CoverageSpan>& spans) {
  parts_->database.Write([&](sql::Database& database) {
    for (const CoverageSpan& span : spans) {
      if (span.end <= span.start) continue;
      const auto run = [&](const char* text) {
        return sql::Execute(database, text, parts_->OpenSeconds(), span.camera, span.start,
                            span.end, span.state, span.reason);
      };
      if (run("UPDATE coverage SET open_s = ?1, end_ms = ?4"
              " WHERE camera = ?2 AND end_ms = ?3 AND state = ?5 AND reason = ?6") == 0) {
        run("INSERT INTO coverage VALUES (NULL, ?, ?, ?, ?, ?, ?)");
      }
    }
  });
}

CoverageReport EventStore::Coverage(const std::string& camera, UtcTime from, UtcTime to) const {
  CoverageReport report;
  const auto off_until = [&](UtcTime end) {
    Append({camera, from, end, CoverageState::kGap, std::string(kServiceOff)}, report);
  };
  parts_->database.Read([&](sql::Database& database) {
    sql::Statement row =
        sql::Query(database,
                   "SELECT max(start_ms, ?2), min(end_ms, ?3), state, reason FROM coverage"
                   " WHERE camera = ?1 AND end_ms > ?2 AND start_ms < ?3 ORDER BY start_ms, id",
                   camera, from, to);
    while (row.executeStep()) {
      const UtcTime start = sql::TimeIn(row.getColumn(0));
      off_until(start);
      Append({camera, start, sql::TimeIn(row.getColumn(1)),
              static_cast<CoverageState>(row.getColumn(2).getInt()), row.getColumn(3).getString()},
             report);
    }
  });
  off_until(to);
  Seconds running = report.inspected;
  for (const auto& [reason, time] : report.gaps) running += time;
  if (running.count() > 0) report.inspected_share = report.inspected / running;
  return report;
}

std::vector<std::string> EventStore::Cameras() const {
  std::vector<std::string> names;
  parts_->database.Read([&](sql::Database& database) {
    sql::Statement row(database, "SELECT DISTINCT camera FROM coverage ORDER BY camera");
    while (row.executeStep()) names.push_back(row.getColumn(0).getString());
  });
  return names;
}

std::vector<BacklogMessage> EventStore::LoadBacklog() const {
  std::vector<BacklogMessage> messages;
  parts_->database.Read([&](sql::Database& database) {
    sql::Statement row(database, "SELECT id, topic, payload FROM backlog ORDER BY id");
    while (row.executeStep()) {
      messages.push_back({row.getColumn(0).getInt64(), row.getColumn(1).getString(),
                          row.getColumn(2).getString()});
    }
  });
  return messages;
}

void EventStore::UpdateBacklog(const std::vector<BacklogMessage>& added,
                               std::int64_t first_kept_id) {
  parts_->database.Write([&](sql::Database& database) {
    for (const auto& [id, topic, payload] : added) {
      sql::Execute(database, "REPLACE INTO backlog VALUES (?, ?, ?)", id, topic, payload);
    }
    sql::Execute(database, "DELETE FROM backlog WHERE id < ?", first_kept_id);
  });
}

}  // namespace beltwatch
