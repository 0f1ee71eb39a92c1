#pragma once

#include <optional>

#include "beltwatch/core/box.h"
#include "beltwatch/track/course_finder.h"

namespace beltwatch {

// What the belt did between two frames.
struct BeltMovement {
  BeltState state = BeltState::kUnknown;
  cv::Matx33d now_from_before = cv::Matx33d::eye();  // Moves a pixel of the load.
  // In belt lengths from the near corners toward the far, if measured between given corners.
  std::optional<double> travel;
  // The same, but in lengths of whichever course matched, so only good for comparing paces.
  double rough_travel = 0;

  // Where the belt has taken a box.
  Box Carry(const Box& box) const;
};

// Measures belt travel from the picture. It needs no frame rate, so missing frames do no harm.
class TravelMeter {
 public:
  // Without a geometry, or until the belt has moved as it says, the meter finds its own.
  explicit TravelMeter(const std::optional<BeltGeometry>& geometry) : geometry_(geometry) {}

  BeltMovement Measure(const Thumbnail& now);

 private:
  struct Reference {
    Thumbnail thumbnail;
    cv::Mat strip;  // With a given geometry.
  };

  std::optional<BeltGeometry> geometry_;
  bool geometry_proven_ = false;  // The belt has been seen to move as it says.
  CourseFinder finder_;

  // A slow belt moves less than a row a frame, so travel is measured from an earlier frame, and
  // what has been reported since is taken off.
  std::optional<Reference> reference_;
  cv::Matx33d last_from_reference_ = cv::Matx33d::eye();
  double last_travel_ = 0;

  // The latest measured movement, which stands in while a flash or a cloud of dust hides the belt.
  struct Pace {
    BeltGeometry geometry;
    double lengths_per_s;
    Seconds time;
  };
  std::optional<Pace> pace_;
  Seconds last_time_{0};
};

}  // namespace beltwatch
