#include "beltwatch/core/belt_geometry.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/geometry.hpp>
#include <vector>

#include "beltwatch/core/error.h"

namespace beltwatch {
namespace {

constexpr double kMaxOverhang = 5;  // In frames. Anything further is pixels, not fractions.
constexpr double kMinShareOfFrame = 0.005;

std::vector<cv::Point2f> Scaled(const BeltCorners& corners, cv::Size2d size) {
  std::vector<cv::Point2f> points;
  for (const cv::Point2d& corner : corners) {
    points.emplace_back(cv::Point2d(corner.x * size.width, corner.y * size.height));
  }
  return points;
}

// Points on or past the horizon go far away on the near side of it instead of wrapping round.
cv::Point2d Project(const cv::Matx33d& homography, cv::Point2d point) {
  const cv::Vec3d p = homography * cv::Vec3d(point.x, point.y, 1);
  const double depth = std::max(p[2], 1e-6);
  return {p[0] / depth, p[1] / depth};
}

}  // namespace

void CheckBeltCorners(const BeltCorners& corners) {
  int left_turns = 0;
  int right_turns = 0;
  for (size_t i = 0; i < 4; ++i) {
    const cv::Point2d& p = corners[i];
    if (!(std::abs(p.x - 0.5) <= kMaxOverhang + 0.5 && std::abs(p.y - 0.5) <= kMaxOverhang + 0.5)) {
      throw Error("belt_corners has [{}, {}]; corners are fractions of the frame, not pixels", p.x,
                  p.y);
    }
    const double turn = (corners[(i + 1) % 4] - p).cross(corners[(i + 2) % 4] - p);
    left_turns += static_cast<int>(turn > 1e-6);
    right_turns += static_cast<int>(turn < -1e-6);
  }
  if (left_turns != 4 && right_turns != 4) {
    throw Error(
        "belt_corners are {}; give them in order: near-left, near-right, far-right, far-left",
        left_turns == 2 && right_turns == 2 ? "crossed" : "not a convex four-sided shape");
  }
  std::vector<cv::Point2f> visible;
  if (cv::intersectConvexConvex(Scaled(corners, {1000, 1000}), Scaled(kWholeFrame, {1000, 1000}),
                                visible) < kMinShareOfFrame * 1e6) {
    throw Error("belt_corners enclose less than {}% of the frame", kMinShareOfFrame * 100);
  }
}

BeltGeometry::BeltGeometry(const BeltCorners& corners, cv::Size picture) {
  const std::vector<cv::Point2f> unit = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  image_from_belt_ = cv::getPerspectiveTransform(unit, Scaled(corners, picture));
  belt_from_image_ = image_from_belt_.inv();
}

cv::Point2d BeltGeometry::BeltFromImage(cv::Point2d pixel) const {
  return Project(belt_from_image_, pixel);
}

cv::Point2d BeltGeometry::ImageFromBelt(cv::Point2d belt) const {
  return Project(image_from_belt_, belt);
}

std::array<cv::Point2d, 4> BeltGeometry::Outline(cv::Point2d margin) const {
  return {ImageFromBelt({-margin.x, -margin.y}), ImageFromBelt({1 + margin.x, -margin.y}),
          ImageFromBelt({1 + margin.x, 1 + margin.y}), ImageFromBelt({-margin.x, 1 + margin.y})};
}

}  // namespace beltwatch
