#include "beltwatch/simulate/scene.h"

namespace beltwatch {
namespace {

// Beyond this many times the distance to the middle of the view, a rod is too thin to make out.
constexpr float kFurthest = 1.55F;

CameraPose UsualPose(Random random) {
  return {random.Uniform(-10, 10), random.Uniform(36, 56), random.Uniform(-3, 3),
          random.Uniform(58, 70), random.Uniform(0.4F, 0.5F)};
}

Lamp MountLamp(const Pinhole& camera, Random& random) {
  const float distance = Length(camera.position);
  const float aside = random.Uniform(0.1F, 0.45F) * (random.Chance(0.5F) ? 1.0F : -1.0F);
  const Vec3 offset = {0, random.Uniform(-0.2F, 0.3F), random.Uniform(-0.1F, 0.2F)};
  const Vec3 position = camera.position + (camera.right * aside + offset) * distance;
  const Vec3 target = {random.Uniform(-0.2F, 0.2F), random.Uniform(-0.1F, 0.3F) * -position.y, 0};
  return {position, Unit(target - position), WarmTint(random.Uniform(-0.15F, 0.2F)),
          random.Uniform(0.5F, 5), random.Uniform(0.12F, 0.35F)};
}

}  // namespace

Scene::Scene(const SimulatorOptions& options)
    : seed(options.seed),
      half_width_m(static_cast<float>(options.belt_width_mm / 2000)),
      scars(options.scars),
      loop_m(options.loop_m) {
  CameraPose pose = options.pose.value_or(UsualPose(RandomFor(seed, Stream::kPose)));
  if (options.speed_m_per_s < 0) pose.yaw_deg += 180;
  camera = Pinhole(pose, options.size, 2 * half_width_m);
  away = std::cos(Radians(pose.yaw_deg)) >= 0 ? 1 : -1;

  Random random = RandomFor(seed, Stream::kLook);
  trough_m = half_width_m * random.Uniform(0.16F, 0.24F);
  const auto load = static_cast<float>(options.load.value_or(random.Uniform(0.5F, 1)));
  load_half_width_m = 0.82F * half_width_m * std::sqrt(load);
  lamp = MountLamp(camera, random);
  hood = random.Chance(0.6F);
  fade_m = hood ? 0.25F : 0.6F;
  coal_albedo = random.LogUniform(0.04F, 0.075F);
  rubber_albedo = coal_albedo * random.LogUniform(0.7F, 2.2F);
  lump_m = random.Uniform(0.05F, 0.11F);
  coarseness = random.Uniform(0.1F, 1);
  glint = random.LogUniform(0.3F, 2);
  coal_tint = WarmTint(random.Uniform(-0.2F, 0.12F));
  rubber_tint = WarmTint(random.Uniform(-0.2F, 0.2F));
  edge_tint = WarmTint(random.Uniform(-0.25F, 0.6F));

  const float distance = Length(camera.position);
  const float recession = std::abs(camera.image_from_world(2, 1));
  dark_m = std::min((kFurthest - 1) / std::max(recession, 0.01F), 2.0F) * distance;
  view_from_y = view_to_y = 0;
  constexpr float kStep = 0.01F;
  for (int step = cvRound(-2 * distance / kStep); step < cvRound(3 * distance / kStep); ++step) {
    const float y = static_cast<float>(step) * kStep * away;
    if (Shows({-half_width_m, y, 0}) || Shows({0, y, 0}) || Shows({half_width_m, y, 0})) {
      view_from_y = std::min(view_from_y, y);
      view_to_y = std::max(view_to_y, y);
    }
  }
}

float Scene::RubberAt(float x) const {
  const float flank = std::clamp((std::abs(x) / half_width_m - 0.25F) / 0.75F, 0.0F, 1.0F);
  return trough_m * (flank * std::sqrt(flank) - 1);
}

float Scene::SurfaceAt(float x) const {
  if (std::abs(x) >= load_half_width_m) return RubberAt(x);
  return RubberAt(load_half_width_m) + 0.13F * (load_half_width_m - x * x / load_half_width_m);
}

float Scene::LoadEdgeAt(double belt_m, int side) const {
  const std::uint64_t both = RandomFor(seed, Stream::kLoad).Next();
  const std::uint64_t one = RandomFor(seed, Stream::kLoad, side).Next();
  const float swell = 0.16F * Wander(both, belt_m / 2.5) + 0.08F * Wander(one, belt_m / 0.5) +
                      0.04F * Wander(one + 1, belt_m / 0.09);
  return std::min(load_half_width_m * (1 + swell), 0.93F * half_width_m);
}

CameraSettings Scene::Settings() const {
  // A corner beside or behind the camera would have no place in the picture.
  const float least_depth = 0.3F * Length(camera.position);
  const auto in_front = [&](float y) {
    while (std::min(camera.Homogeneous({-half_width_m, y, 0}).z,
                    camera.Homogeneous({half_width_m, y, 0}).z) < least_depth &&
           std::abs(y) > 0.1F) {
      y *= 0.98F;
    }
    return y;
  };
  const float near = in_front(away > 0 ? view_from_y : view_to_y);
  const float far = in_front(away > 0 ? view_to_y : view_from_y);
  const auto corner = [&](float side, float y) {
    const cv::Point2d pixel = camera.Project({side * away * half_width_m, y, 0});
    return cv::Point2d(std::round(1e4 * pixel.x / camera.size.width) / 1e4,
                       std::round(1e4 * pixel.y / camera.size.height) / 1e4);
  };
  return {.name = "simulated",
          .belt_corners = {{corner(-1, near), corner(1, near), corner(1, far), corner(-1, far)}},
          .belt_width_mm = std::round(2000 * half_width_m),
          .belt_length_mm = std::round(1000 * std::abs(far - near))};
}

}  // namespace beltwatch
