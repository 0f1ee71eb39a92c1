#include "beltwatch/simulate/motion.h"

#include <algorithm>
#include <cmath>

namespace beltwatch {
namespace {

// Rises from 0 at time 0 to 1 after one ramp.
double Ramp(double time_s) { return std::clamp(time_s / kRampSeconds, 0.0, 1.0); }

// The integral of Ramp over its rise.
double RampArea(double time_s) { return Ramp(time_s) * Ramp(time_s) * kRampSeconds / 2; }

}  // namespace

BeltMotion::BeltMotion(double speed_m_per_s, std::vector<BeltStop> stops)
    : speed_m_per_s_(std::abs(speed_m_per_s)), stops_(std::move(stops)) {}

double BeltMotion::SpeedAt(double time_s) const {
  double share = 1;
  for (const BeltStop& stop : stops_) {
    const double since = time_s - stop.start_s;
    share -= Ramp(since + kRampSeconds) - Ramp(since - stop.duration_s);
  }
  return share * speed_m_per_s_;
}

double BeltMotion::SecondsLost(double time_s) const {
  double lost = 0;
  for (const BeltStop& stop : stops_) {
    const double since = time_s - stop.start_s;
    lost += RampArea(since + kRampSeconds) +
            std::clamp(since, 0.0, stop.duration_s + kRampSeconds) -
            RampArea(since - stop.duration_s);
  }
  return lost;
}

double BeltMotion::TravelAt(double time_s) const {
  // Whole nanometres, so that rounding does not make a belt at rest tremble.
  const double travel_m = speed_m_per_s_ * (time_s - SecondsLost(time_s) + SecondsLost(0));
  return std::round(travel_m * 1e9) / 1e9;
}

double BeltMotion::TimeAt(double travel_m, double latest_s) const {
  double early = 0;
  double late = latest_s;
  while (late - early > 1e-6) {
    const double middle = (early + late) / 2;
    (TravelAt(middle) < travel_m ? early : late) = middle;
  }
  return late;
}

}  // namespace beltwatch
