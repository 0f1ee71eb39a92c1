#include "beltwatch/service/frame_flow.h"

namespace beltwatch {

void FrameQueue::Push(ArrivedFrame frame) {
  {
    const std::scoped_lock lock(mutex_);
    frames_.push_back(std::move(frame));
    Shed(frames_.back().arrival);
  }
  changed_.notify_one();
}

void FrameQueue::Shed(Instant now) {
  while (frames_.size() > 1 && (now - frames_[0].arrival > kLongestWait ||
                                frames_.size() * frames_[0].frame.planes[0].total() > kMaxPixels)) {
    frames_[1].shed += frames_[0].shed + 1;
    frames_[1].damaged += frames_[0].damaged;
    frames_.pop_front();
  }
}

bool FrameQueue::Wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || !frames_.empty(); });
  return !closed_;
}

ArrivedFrame FrameQueue::Take(Instant now) {
  const std::scoped_lock lock(mutex_);
  Shed(now);
  ArrivedFrame frame = std::move(frames_.front());
  frames_.pop_front();
  return frame;
}

void FrameQueue::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void Turnstile::lock() {
  std::unique_lock lock(mutex_);
  const std::int64_t ticket = tickets_++;
  passed_.wait(lock, [&] { return ticket < admitted_; });
}

void Turnstile::unlock() {
  {
    const std::scoped_lock lock(mutex_);
    ++admitted_;
  }
  passed_.notify_all();
}

bool BacklogMeter::Behind(Instant arrival, Seconds time, Seconds idle) {
  constexpr Seconds kPeriod{1};
  constexpr double kCaughtUpIdleShare = 0.25;
  const Instant zero = arrival + -time;
  if (!time_zero_) period_start_ = arrival;
  time_zero_ = std::min(time_zero_.value_or(zero), zero);
  idle_ += idle;
  if (const Seconds period = arrival - period_start_; period >= kPeriod) {
    // A reader that has to wait has no backlog, however slow the camera's own clock runs.
    if (idle_ > kCaughtUpIdleShare * period) time_zero_ = zero;
    period_start_ = arrival;
    idle_ = {};
    return zero - *time_zero_ > kLongestBacklog;
  }
  return false;
}

}  // namespace beltwatch
