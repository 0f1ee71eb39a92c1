#include "beltwatch/track/odometer.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace beltwatch {
namespace {

constexpr Seconds kLeastChange{0.3};
constexpr Seconds kMaxUnseen{3};
constexpr Seconds kSpeedMemory{0.3};
constexpr double kReversalLengths = 0.25;

constexpr size_t kPacesKept = 600;
constexpr double kClearlySlower = 0.8;

}  // namespace

Odometer::Odometer(const CameraSettings& camera) : rated_m_per_s_(camera.belt_speed_m_per_s) {
  if (camera.belt_corners && camera.belt_length_mm) length_m_ = *camera.belt_length_mm / 1000;
}

void Odometer::Steady(BeltState seen, Seconds now) {
  const Seconds doubted = now - state_seen_;
  const bool believed = seen == BeltState::kUnknown
                            ? doubted > kMaxUnseen
                            : seen == state_ || state_ == BeltState::kUnknown ||
                                  (++dissent_ > 1 && doubted >= kLeastChange);
  if (!believed) return;
  state_ = seen;
  state_seen_ = now;
  dissent_ = 0;
}

// A step back is an error of measurement that the next steps make good, until there is so much of
// it that the belt must be running the other way.
double Odometer::Measured(double lengths) {
  const double ahead = direction_ * lengths - std::exchange(owed_lengths_, 0);
  if (ahead >= 0) return ahead;
  if (ahead > -kReversalLengths) {
    owed_lengths_ = -ahead;
    return 0;
  }
  direction_ = -direction_;
  return -ahead;
}

double Odometer::ShareOfUsualPace(double lengths_per_s, Seconds now) {
  if (now - pace_noted_ >= Seconds(1)) {
    pace_noted_ = now;
    paces_.push_back(lengths_per_s);
    if (paces_.size() > kPacesKept) paces_.pop_front();
    std::vector<double> sorted(paces_.begin(), paces_.end());
    std::ranges::sort(sorted);
    usual_pace_ = sorted[sorted.size() / 2];
  }
  return lengths_per_s < kClearlySlower * usual_pace_ ? lengths_per_s / usual_pace_ : 1;
}

BeltRun Odometer::Update(const BeltMovement& motion, Seconds now) {
  const Seconds step = now - std::exchange(last_time_, now).value_or(now);
  Steady(motion.state, now);
  BeltRun run{state_};
  if (state_ == BeltState::kUnknown || !(length_m_ || rated_m_per_s_)) return run;

  if (length_m_ && motion.travel) {
    run.travel_m = Measured(*motion.travel) * *length_m_;
  } else if (motion.state == BeltState::kStill ||
             (motion.state == BeltState::kUnknown && !run.running())) {
    run.travel_m = 0;
  } else if (!rated_m_per_s_) {
    if (m_per_s_ > 0) run.travel_m = m_per_s_ * step.count();
  } else {
    run.travel_m = *rated_m_per_s_ * step.count();
    if (motion.state == BeltState::kMoving && step > Seconds::zero()) {
      *run.travel_m *= ShareOfUsualPace(std::abs(motion.rough_travel) / step.count(), now);
    }
  }
  if (run.travel_m) {
    m_per_s_ = (m_per_s_ * kSpeedMemory.count() + *run.travel_m) / (kSpeedMemory + step).count();
  }
  return run;
}

}  // namespace beltwatch
