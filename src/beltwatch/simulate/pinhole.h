#pragma once

#include <numbers>
#include <opencv2/core.hpp>

#include "beltwatch/simulate/options.h"

namespace beltwatch {

// The simulated world is in metres. The belt runs toward +y, x goes across it and z is up. Its
// edges are at z = 0, and the origin is the middle of the view.
using Vec3 = cv::Point3f;

inline constexpr float kPi = std::numbers::pi_v<float>;
inline float Radians(float degrees) { return degrees * kPi / 180; }
inline float Length(const Vec3& v) { return std::sqrt(v.dot(v)); }
inline Vec3 Unit(const Vec3& v) { return v * (1 / std::sqrt(v.dot(v) + 1e-30F)); }

// A camera that looks at the origin.
struct Pinhole {
  Pinhole() = default;
  Pinhole(const CameraPose& pose, cv::Size frame, float belt_width_m);

  // The pixel times the depth, and the depth.
  Vec3 Homogeneous(const Vec3& point) const { return image_from_world * (point - position); }

  // A point behind the camera lands far outside the frame.
  cv::Point2f Project(const Vec3& point) const {
    const Vec3 p = Homogeneous(point);
    return p.z > 0.01F ? cv::Point2f(p.x / p.z, p.y / p.z) : cv::Point2f(-1e4F, -1e4F);
  }
  bool Sees(const Vec3& point) const {
    return cv::Rect2f({}, cv::Size2f(size)).contains(Project(point));
  }

  cv::Size size;
  Vec3 position;
  Vec3 right;
  float focal_px = 0;
  cv::Matx33f image_from_world;
};

}  // namespace beltwatch
