#include "beltwatch/dataset/viewpoint.h"

#include <opencv2/imgproc.hpp>

namespace beltwatch {
namespace {

constexpr double kLeastDepth = 0.3;  // Of a belt corner, where the picture's middle has 1.

cv::Matx33d Shift(cv::Point2d by) { return {1, 0, by.x, 0, 1, by.y, 0, 0, 1}; }

cv::Matx33d AnyViewpoint(cv::Size size, Random& random) {
  const double angle =
      random.Chance(0.2F) ? random.Uniform(-3.14F, 3.14F) : random.Uniform(-0.5F, 0.5F);
  const double zoom = random.LogUniform(0.8F, 1.6F);
  const double side = std::max(size.width, size.height);
  const cv::Matx33d tilt{
      zoom * random.LogUniform(0.85F, 1.4F), random.Uniform(-0.3F, 0.3F),          0, 0, zoom, 0,
      random.Uniform(-0.3F, 0.3F) / side,    random.Uniform(-0.55F, 0.55F) / side, 1};
  const cv::Matx33d turn(std::cos(angle), -std::sin(angle), 0, std::sin(angle), std::cos(angle), 0,
                         0, 0, 1);
  const cv::Point2d middle(size.width / 2.0, size.height / 2.0);
  return Shift(middle) * turn * tilt * Shift(-middle);
}

}  // namespace

LabelledPicture ChangeViewpoint(const LabelledPicture& picture, Random& random) {
  const cv::Size size = picture.rgb.size();
  const cv::Matx33d map = AnyViewpoint(size, random);
  const auto moved = [&](cv::Point2f point) {
    const cv::Point3d p = map * cv::Point2d(point);
    return cv::Point2f(cv::Point2d(p.x, p.y) / p.z);
  };

  LabelledPicture result{.belt_corners = picture.belt_corners};
  if (result.belt_corners) {
    for (cv::Point2d& corner : *result.belt_corners) {
      const cv::Point3d p = map * cv::Point2d(corner.x * size.width, corner.y * size.height);
      if (p.z < kLeastDepth) return picture;
      corner = {p.x / p.z / size.width, p.y / p.z / size.height};
    }
  }
  // OpenCV counts from pixels' centres, and boxes from their corners.
  cv::warpPerspective(picture.rgb, result.rgb, Shift({-0.5, -0.5}) * map * Shift({0.5, 0.5}), size);
  for (Label label : picture.labels) {
    const cv::Point2f middle = label.box.center();
    const cv::Point2f across = moved({label.box.x2, middle.y}) - moved({label.box.x1, middle.y});
    const cv::Point2f down = moved({middle.x, label.box.y2}) - moved({middle.x, label.box.y1});
    label.box =
        Box::Around(moved(middle), {std::hypot(across.x, down.x), std::hypot(across.y, down.y)});
    KeepShown(label, Intersection(label.box, Box::Of(size)), result.labels);
  }
  return result;
}

}  // namespace beltwatch
