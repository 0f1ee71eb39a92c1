#include "beltwatch/plant/mqtt_backlog.h"

#include <algorithm>

#include "beltwatch/store/event_store.h"

namespace beltwatch {

MqttBacklog::MqttBacklog(EventStore& store, int capacity) : store_(store), capacity_(capacity) {
  loaded_ = Load();
  unsaved_ = !loaded_;
  thread_ = std::jthread([this](const std::stop_token& stop) { Mirror(stop); });
}

void MqttBacklog::Push(BacklogMessage message) {
  message.id = last_id_ = std::max(message.id, last_id_ + 1);
  messages_.push_back(std::move(message));
  if (std::ssize(messages_) > capacity_) {
    messages_.pop_front();
    ++dropped_;
  }
  unsaved_ = true;
  changed_.notify_one();
}

void MqttBacklog::Add(std::string topic, std::string payload) {
  const std::scoped_lock lock(mutex_);
  Push({0, std::move(topic), std::move(payload)});
}

std::optional<BacklogMessage> MqttBacklog::After(std::int64_t id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::upper_bound(messages_, id, {}, &BacklogMessage::id);
  return found == messages_.end() ? std::nullopt : std::optional(*found);
}

void MqttBacklog::Acknowledge(std::int64_t id) {
  const std::scoped_lock lock(mutex_);
  for (; !messages_.empty() && messages_.front().id <= id; ++delivered_) messages_.pop_front();
  unsaved_ = true;
  changed_.notify_one();
}

MqttStatus MqttBacklog::counts() const {
  const std::scoped_lock lock(mutex_);
  return {.backlog = std::ssize(messages_), .delivered = delivered_, .dropped = dropped_};
}

bool MqttBacklog::Load() try {
  std::vector<BacklogMessage> stored = store_.LoadBacklog();
  const std::scoped_lock lock(mutex_);
  for (BacklogMessage& message : stored) Push(std::move(message));
  return true;
} catch (const Error&) {
  return false;  // The store reports its own faults.
}

bool MqttBacklog::Save() try {
  std::unique_lock lock(mutex_);
  const std::vector<BacklogMessage> added(
      std::ranges::upper_bound(messages_, last_saved_id_, {}, &BacklogMessage::id),
      messages_.end());
  const std::int64_t last_id = last_id_;
  const std::int64_t first_kept_id = messages_.empty() ? last_id + 1 : messages_.front().id;
  unsaved_ = false;
  lock.unlock();
  store_.UpdateBacklog(added, first_kept_id);
  last_saved_id_ = last_id;
  return true;
} catch (const Error&) {
  last_saved_id_ = 0;  // The next try may find a new, empty database.
  return false;
}

void MqttBacklog::Mirror(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  // Once stopped, this still saves what is unsaved.
  while (changed_.wait(lock, stop, [&] { return unsaved_; })) {
    const bool last_try = stop.stop_requested();
    lock.unlock();
    // Saving before loading would overwrite what an earlier run left.
    loaded_ = loaded_ || Load();
    const bool saved = loaded_ && Save();
    lock.lock();
    if (last_try) return;
    if (saved) continue;
    unsaved_ = true;
    changed_.wait_for(lock, stop, std::chrono::seconds(2), [] { return false; });
  }
}

}  // namespace beltwatch
