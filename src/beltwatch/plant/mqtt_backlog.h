#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "beltwatch/plant/mqtt_publisher.h"
#include "beltwatch/store/records.h"

namespace beltwatch {

// The events that the broker has yet to acknowledge. They are held in memory, and a thread of its
// own mirrors them in the store, so that neither the caller nor the broker waits for the disk.
// Thread-safe.
class MqttBacklog {
 public:
  // Starts with what an earlier run left in `store`.
  MqttBacklog(EventStore& store, int capacity);

  // Drops the oldest if it is full.
  void Add(std::string topic, std::string payload);

  // The oldest message whose id is above `id`.
  std::optional<BacklogMessage> After(std::int64_t id) const;

  // Removes a message and all those before it.
  void Acknowledge(std::int64_t id);

  // With its three counts filled in.
  MqttStatus counts() const;

 private:
  bool Load();
  bool Save();
  void Mirror(const std::stop_token& stop);
  void Push(BacklogMessage message);  // Needs the mutex.

  EventStore& store_;
  int capacity_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<BacklogMessage> messages_;
  std::int64_t last_id_ = 0;
  std::int64_t delivered_ = 0;
  std::int64_t dropped_ = 0;
  bool unsaved_ = false;

  // The mirroring thread's own.
  bool loaded_ = false;
  std::int64_t last_saved_id_ = 0;
  std::jthread thread_;
};

}  // namespace beltwatch
