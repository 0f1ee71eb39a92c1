#pragma once

#include <optional>
#include <vector>

#include "beltwatch/core/belt_geometry.h"
#include "beltwatch/core/box.h"
#include "beltwatch/core/frame.h"
#include "beltwatch/imaging/resample.h"

namespace beltwatch {

// The size of picture that a detector takes.
struct InputShape {
  int width = 640;
  int height = 384;
  // Whether width x height is a budget of pixels, spent in the picture's own proportions.
  // Otherwise every picture is stretched to exactly that size, bilinearly, as Darknet does.
  bool keep_aspect = true;
  int multiple = 32;  // Of both sides.

  cv::Size Fit(cv::Size picture) const;

  bool operator==(const InputShape&) const = default;
};

// The part of a picture that a detector sees: the belt and a margin for what stands above it,
// cropped, blacked out beyond that and scaled. Without corners it is the whole picture.
class BeltView {
 public:
  BeltView(cv::Size picture, const std::optional<BeltCorners>& corners, const InputShape& shape);

  // CV_8UC3 RGB. The frame has the size given to the constructor.
  cv::Mat Render(const Frame& frame) const;

  cv::Size size() const { return size_; }
  cv::Rect crop() const { return crop_; }

  Box ViewFromImage(const Box& box) const;
  Box ImageFromView(const Box& box) const;
  cv::Point2d ViewFromImage(cv::Point2d point) const;

  // Whether a point of the view shows the picture rather than the mask.
  bool Shows(cv::Point2f point) const;

 private:
  cv::Rect crop_;
  cv::Size size_;
  Shrinking shrinking_;
  std::vector<cv::Range> spans_;  // Each row's columns on the belt; empty without corners.
};

}  // namespace beltwatch
