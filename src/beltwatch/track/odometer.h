#pragma once

#include <deque>
#include <optional>

#include "beltwatch/core/camera_settings.h"
#include "beltwatch/track/travel_meter.h"

namespace beltwatch {

// What the belt is doing, as a plant wants to know it.
struct BeltRun {
  // Steadied: no single frame changes it, and it lasts through a flash or a cloud of dust.
  BeltState state = BeltState::kUnknown;
  // Since the last frame, whichever way the belt runs, and never negative. There is none without a
  // belt length or a rated speed, or while the state is unknown.
  std::optional<double> travel_m;

  bool running() const { return state == BeltState::kMoving; }
};

// Turns the movement between frames into a steady state and into metres.
class Odometer {
 public:
  // Measured travel is scaled by the belt's length, given with its corners. Otherwise the belt is
  // taken to run at its rated speed, except while it is clearly slower than usual.
  explicit Odometer(const CameraSettings& camera);

  BeltRun Update(const BeltMovement& motion, Seconds now);

 private:
  void Steady(BeltState seen, Seconds now);
  double Measured(double lengths);
  double ShareOfUsualPace(double lengths_per_s, Seconds now);

  std::optional<double> length_m_;
  std::optional<double> rated_m_per_s_;
  std::optional<Seconds> last_time_;

  BeltState state_ = BeltState::kUnknown;
  Seconds state_seen_{0};  // When a frame last agreed with it.
  int dissent_ = 0;        // Frames since then that showed the opposite.

  double direction_ = 1;
  double owed_lengths_ = 0;  // Measured against the direction, and still to be taken off.
  double m_per_s_ = 0;       // Of late.

  std::deque<double> paces_;  // In belt lengths a second, one for each second of running.
  double usual_pace_ = 0;
  Seconds pace_noted_{0};
};

}  // namespace beltwatch
