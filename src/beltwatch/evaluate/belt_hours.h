#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "beltwatch/track/odometer.h"

namespace beltwatch {

// How much belt some footage shows. Only time in which the belt is seen to move counts as running,
// so that doubt never flatters a rate of false alarms.
struct BeltHours {
  Seconds watched{0};
  Seconds running{0};
  Seconds unknown{0};
  std::optional<double> travel_m;

  // Adds the time between two frames, and returns it. A longer one is a gap in the footage.
  Seconds Add(Seconds step, const BeltRun& belt) {
    step = std::min(step, Seconds(2));
    *this += {step, belt.running() ? step : Seconds(0),
              belt.state == BeltState::kUnknown ? step : Seconds(0), belt.travel_m};
    return step;
  }

  BeltHours& operator+=(const BeltHours& more) {
    watched += more.watched;
    running += more.running;
    unknown += more.unknown;
    if (more.travel_m) travel_m = travel_m.value_or(0) + *more.travel_m;
    return *this;
  }

  double running_h() const { return running.count() / 3600; }
  std::optional<double> speed_m_per_s() const {
    if (!travel_m || running <= Seconds::zero()) return std::nullopt;
    return *travel_m / running.count();
  }
};

}  // namespace beltwatch
