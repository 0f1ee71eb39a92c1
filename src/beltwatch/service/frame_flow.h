#pragma once

// What keeps lag from building between a camera and the analysis.

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "beltwatch/service/clock.h"

namespace beltwatch {

struct ArrivedFrame {
  Frame frame;
  Instant arrival;
  // Frames missing just before this one: that there was no time for, and that came damaged.
  std::int64_t shed = 0;
  std::int64_t damaged = 0;
};

// One camera's decoded frames. A burst waits its turn, but a frame that has waited too long is
// shed. So under overload the lag stays at that bound, and the frames left are evenly spaced.
class FrameQueue {
 public:
  static constexpr Seconds kLongestWait{0.3};
  static constexpr size_t kMaxPixels = 24'000'000;

  void Push(ArrivedFrame frame);

  // Waits for a frame. Returns false once the queue is closed.
  bool Wait();
  // After Wait(), for the one thread that takes frames. The newest frame is never shed.
  ArrivedFrame Take(Instant now);

  void Close();

 private:
  void Shed(Instant now);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<ArrivedFrame> frames_;
  bool closed_ = false;
};

// Lets so many threads work at once, and the others in the order in which they asked. With a turn
// for each core, overload falls on all cameras alike and leaves their decoders room to keep up.
class Turnstile {
 public:
  explicit Turnstile(int width) : admitted_(width) {}

  // Named for std::scoped_lock.
  void lock();
  void unlock();

 private:
  std::mutex mutex_;
  std::condition_variable passed_;
  std::int64_t tickets_ = 0;
  std::int64_t admitted_;
};

// Notices when frames pile up unread in a connection, where no queue of ours can shed them.
class BacklogMeter {
 public:
  static constexpr Seconds kLongestBacklog{1.5};

  // `time` is the frame's own, and `idle` how long the reader waited for its packets. Returns
  // whether the reader is too far behind the camera.
  bool Behind(Instant arrival, Seconds time, Seconds idle);

 private:
  std::optional<Instant> time_zero_;  // When a frame of time 0 would arrive with no backlog.
  Instant period_start_;
  Seconds idle_{0};
};

}  // namespace beltwatch
