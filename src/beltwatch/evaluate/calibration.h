#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "beltwatch/evaluate/belt_hours.h"
#include "beltwatch/track/tracker.h"

// Sets a threshold for each class from footage of a belt with no objects, so that false alarms stay
// within a budget.
namespace beltwatch {

// Above the most, a detector misses too many real objects for any budget to be worth it.
constexpr float kLeastThreshold = 0.25F;
constexpr float kMostThreshold = 0.8F;

// What a detector saw in one piece of footage, kept so that it can be tracked again and again.
class TrackerTape {
 public:
  // The detections given to Add must reach down to Tracker::kWeakShare of `least_threshold`.
  TrackerTape(CameraSettings camera, std::vector<std::string> classes, float least_threshold);

  // Takes each frame in turn. Throws Error past five million frames in which something is seen.
  void Add(const Frame& frame, const TrackUpdate& tracks, std::vector<Detection> detections);

  // The events and the warnings of wedged objects that `watch` would give at these thresholds.
  std::vector<Event> Alarms(const std::vector<float>& thresholds) const;

  const BeltHours& hours() const { return hours_; }

 private:
  CameraSettings camera_;
  std::vector<std::string> classes_;
  float least_threshold_;

  std::deque<std::pair<TrackMoment, std::vector<Detection>>> frames_;
  BeltHours hours_;
  Seconds last_time_{0};
  Seconds quiet_ = Seconds::max();  // Running time since anything could have started a track.
};

// The class of each false alarm that some thresholds give.
using AlarmClasses = std::function<std::vector<int>(const std::vector<float>& thresholds)>;

// Thresholds at which the rate of false alarms is at most `per_hour`, with kConfidence. They are
// raised only if the footage went over the budget at `present`, and then no further than they must
// be; otherwise they are lowered as far as the budget allows.
// Throws Error if the footage is too short to tell, or if kMostThreshold is not enough.
std::vector<float> ChooseThresholds(const AlarmClasses& alarms, const std::vector<float>& present,
                                    Seconds running, double per_hour);

}  // namespace beltwatch
