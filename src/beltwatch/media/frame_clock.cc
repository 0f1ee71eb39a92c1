#include "beltwatch/media/frame_clock.h"

#include "beltwatch/core/error.h"

namespace beltwatch {
namespace {

constexpr double kMinFps = 0.001;
constexpr double kMaxFps = 1000;

}  // namespace

bool IsFrameRate(double fps) { return fps >= kMinFps && fps <= kMaxFps; }

void RequireFrameRate(double fps, std::string_view name) {
  if (!IsFrameRate(fps)) {
    throw Error("{}: the frame rate is {}; it must be {} to {}", name, fps, kMinFps, kMaxFps);
  }
}

Seconds FrameClock::Next(std::optional<Seconds> stamp, Seconds interval) {
  constexpr Seconds kRounding{1e-6};
  Seconds time = last_ ? *last_ + interval : Seconds{0};
  if (stamp && stamp_at_zero_ && last_ && *stamp - *stamp_at_zero_ > *last_ + kRounding) {
    time = *stamp - *stamp_at_zero_;
  } else if (stamp) {
    stamp_at_zero_ = *stamp - time;
  }
  last_ = time;
  return time;
}

}  // namespace beltwatch
