#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "beltwatch/service/site_status.h"

namespace beltwatch {

// The latest status and events, for any number of readers. Writers never wait for a reader.
class LiveFeed {
 public:
  static constexpr size_t kKeptEvents = 1024;
  // A status so old means that the decision loop has stalled.
  static constexpr Seconds kStaleAfter{1};

  // How far a reader has read.
  struct Cursor {
    std::int64_t events = 0;
    std::int64_t changes = 0;
  };

  struct News {
    std::vector<std::string> events;
    bool status_changed = false;
    bool ended = false;  // The feed is closed, or the reader fell too far behind.
  };

  // `changed` says that it differs from the last in more than counts and ages.
  void SetStatus(std::shared_ptr<const SiteStatus> status, bool changed);
  void AddEvent(std::string json);
  void Close();

  // If it is stale, every camera is lost.
  SiteStatus status() const;

  Cursor end() const;
  News Wait(Cursor& cursor, Instant deadline) const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::shared_ptr<const SiteStatus> status_ = std::make_shared<SiteStatus>();
  std::deque<std::string> events_;
  Cursor end_;
  bool closed_ = false;
};

}  // namespace beltwatch
