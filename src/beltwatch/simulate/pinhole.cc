#include "beltwatch/simulate/pinhole.h"

namespace beltwatch {

Pinhole::Pinhole(const CameraPose& pose, cv::Size frame, float belt_width_m) : size(frame) {
  const float yaw = Radians(pose.yaw_deg);
  const float pitch = Radians(pose.pitch_deg);
  const float roll = Radians(pose.roll_deg);
  const Vec3 forward(-std::sin(yaw) * std::cos(pitch), std::cos(yaw) * std::cos(pitch),
                     -std::sin(pitch));
  const Vec3 level(std::cos(yaw), std::sin(yaw), 0);
  right = level * std::cos(roll) + forward.cross(level) * std::sin(roll);
  const Vec3 down = forward.cross(right);

  const cv::Size2f extent(frame);
  focal_px =
      std::max(extent.width, extent.height) / 2 / std::tan(Radians(pose.field_of_view_deg) / 2);
  const float span_px = std::lerp(extent.height, extent.width, right.x * right.x);
  position = -forward * (focal_px * belt_width_m / (pose.belt_share * span_px));

  const Vec3 x = right * focal_px + forward * (extent.width / 2);
  const Vec3 y = down * focal_px + forward * (extent.height / 2);
  image_from_world = {x.x, x.y, x.z, y.x, y.y, y.z, forward.x, forward.y, forward.z};
}

}  // namespace beltwatch
