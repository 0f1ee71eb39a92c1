#pragma once

#include <array>
#include <opencv2/core/types.hpp>

namespace beltwatch {

// Near-left, near-right, far-right and far-left, in fractions of the frame. They may lie outside
// it.
using BeltCorners = std::array<cv::Point2d, 4>;

inline const BeltCorners kWholeFrame = {{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};

// Throws Error unless the corners go round a convex area that the frame shows some of.
void CheckBeltCorners(const BeltCorners& corners);

// Maps a picture's pixels to belt coordinates, in which the load moves by a plain shift: x runs
// from 0 at the left corners to 1 at the right, and y from 0 at the near corners to 1 at the far.
class BeltGeometry {
 public:
  BeltGeometry(const BeltCorners& corners, cv::Size picture);

  cv::Point2d BeltFromImage(cv::Point2d pixel) const;
  cv::Point2d ImageFromBelt(cv::Point2d belt) const;
  const cv::Matx33d& image_from_belt() const { return image_from_belt_; }
  const cv::Matx33d& belt_from_image() const { return belt_from_image_; }

  // The belt's outline in pixels, grown by `margin` in belt coordinates on every side.
  std::array<cv::Point2d, 4> Outline(cv::Point2d margin) const;

 private:
  cv::Matx33d image_from_belt_;
  cv::Matx33d belt_from_image_;
};

}  // namespace beltwatch
