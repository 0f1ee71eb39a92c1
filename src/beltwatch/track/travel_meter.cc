#include "beltwatch/track/travel_meter.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace beltwatch {
namespace {

constexpr double kClearTravel = 4.0 / kStripRows;  // Enough to measure well.
constexpr Seconds kMaxReferenceAge{0.4};
constexpr Seconds kMaxCoasting{0.7};

cv::Matx33d Advance(const BeltGeometry& geometry, double travel) {
  return geometry.image_from_belt() * cv::Matx33d(1, 0, 0, 0, 1, travel, 0, 0, 1) *
         geometry.belt_from_image();
}

}  // namespace

Box BeltMovement::Carry(const Box& box) const {
  // The box moves with its centre, and is scaled as a solid thing is by its distance, rather than
  // foreshortened as a patch of belt is.
  const cv::Vec3d moved = now_from_before * cv::Vec3d(box.center().x, box.center().y, 1);
  const double nearer = 1 / std::max(moved[2], 0.1);
  return Box::Around(cv::Point2d(moved[0], moved[1]) * nearer,
                     box.size() * static_cast<float>(nearer));
}

BeltMovement TravelMeter::Measure(const Thumbnail& now) {
  Reference current{now, geometry_ ? MakeStrip(now, *geometry_) : cv::Mat()};
  const Seconds step = now.time - std::exchange(last_time_, now.time);
  if (!reference_) {
    reference_ = std::move(current);
    return {};
  }

  std::optional<CourseFinder::Result> found;
  if (geometry_) found = {*geometry_, MatchStrips(reference_->strip, current.strip)};
  geometry_proven_ = geometry_proven_ || (found && found->match.state == BeltState::kMoving);
  const bool calibrated = geometry_proven_ || (found && found->match.state == BeltState::kStill);
  if (!calibrated) found = finder_.Match(reference_->thumbnail, now);
  const auto& [geometry, match] = *found;
  const Seconds age = now.time - reference_->thumbnail.time;

  BeltMovement motion{match.state};
  if (match.state == BeltState::kUnknown) {
    if (pace_ && now.time - pace_->time < kMaxCoasting) {
      motion.now_from_before = Advance(pace_->geometry, pace_->lengths_per_s * step.count());
    }
  } else {
    const cv::Matx33d now_from_reference = Advance(geometry, match.travel);
    motion.now_from_before = now_from_reference * last_from_reference_.inv();
    motion.rough_travel = match.travel - last_travel_;
    if (calibrated) motion.travel = motion.rough_travel;
    last_from_reference_ = now_from_reference;
    last_travel_ = match.travel;
    pace_ = {geometry, match.travel / std::max(age.count(), 1e-3), now.time};
  }

  if (match.state == BeltState::kUnknown || std::abs(match.travel) >= kClearTravel ||
      age >= kMaxReferenceAge) {
    reference_ = std::move(current);
    last_from_reference_ = cv::Matx33d::eye();
    last_travel_ = 0;
  }
  return motion;
}

}  // namespace beltwatch
