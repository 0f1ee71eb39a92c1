#pragma once

#include <vector>

#include "beltwatch/simulate/options.h"

namespace beltwatch {

// How a belt moves through its stops. Speeds and distances are never negative.
class BeltMotion {
 public:
  BeltMotion(double speed_m_per_s, std::vector<BeltStop> stops);

  double SpeedAt(double time_s) const;
  double TravelAt(double time_s) const;  // Metres since time 0.

  // The first time, up to `latest_s`, at which the belt has gone `travel_m`.
  double TimeAt(double travel_m, double latest_s) const;

 private:
  double SecondsLost(double time_s) const;

  double speed_m_per_s_;
  std::vector<BeltStop> stops_;
};

}  // namespace beltwatch
