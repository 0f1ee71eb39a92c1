#include "beltwatch/simulate/shadows.h"

#include <opencv2/imgproc.hpp>

namespace beltwatch {
namespace {

constexpr int kFractionBits = 4;
constexpr float kMaskPixelM = 0.006F;  // Shadows are soft, so they are drawn this coarsely.

// Fills the triangle's shadow on the load under light that comes from the direction `light`.
void Cast(const Scene& scene, const Triangle& triangle, const Vec3& shift, const Vec3& light,
          float scale, cv::Mat1b& mask) {
  const Vec3& first = triangle[0].position;
  if ((triangle[1].position - first).cross(triangle[2].position - first).dot(light) <= 0) return;
  std::array<cv::Point, 3> corners;
  bool above = false;
  for (size_t i = 0; i < 3; ++i) {
    const Vec3 p = triangle[i].position + shift;
    const float height = p.z - scene.SurfaceAt(p.x);
    above |= height > 0;
    Vec3 ground = p - light * (std::max(height, 0.0F) / light.z);
    ground.z = scene.SurfaceAt(ground.x);
    if (scene.camera.Homogeneous(ground).z < 0.2F) return;
    corners[i] =
        (scene.camera.Project(ground) * scale - cv::Point2f(0.5F, 0.5F)) * (1 << kFractionBits);
  }
  if (above) cv::fillConvexPoly(mask, corners.data(), 3, 255, cv::LINE_8, kFractionBits);
}

}  // namespace

cv::Mat1b CastShadows(const Scene& scene, const std::vector<const Body*>& bodies, double travel_m,
                      float blur_m) {
  const Pinhole& camera = scene.camera;
  const float scale = std::min(Length(camera.position) / (camera.focal_px * kMaskPixelM), 1.0F);
  const cv::Size size = cv::Size2f(camera.size) * scale;
  cv::Mat1b cast(size, 0);
  cv::Mat1b contact(size, 0);
  for (const Body* body : bodies) {
    const Vec3 shift = body->ShiftAt(travel_m);
    const Vec3 light = scene.lamp.position - shift;
    for (const Mesh& mesh : body->meshes) {
      for (const Triangle& triangle : mesh.triangles) {
        Cast(scene, triangle, shift, light, scale, cast);
        Cast(scene, triangle, shift, {0, 0, 1}, scale, contact);
      }
    }
  }
  const cv::Point2f motion = (camera.Project({0, blur_m, 0}) - camera.Project({})) * scale;
  const auto odd = [](float length) { return 3 + 2 * cvFloor(std::abs(length) / 2); };
  cv::blur(contact, contact, {9, 7});
  cv::addWeighted(cast, 0.8 * (1 - scene.lamp.ambient), contact, 0.65, 0, cast);
  cv::min(cast, 215, cast);
  cv::blur(cast, cast, {odd(motion.x), odd(motion.y)});
  cv::resize(cast, cast, camera.size);
  return cast;
}

}  // namespace beltwatch
