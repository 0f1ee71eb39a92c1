#pragma once

#include <algorithm>

#include "beltwatch/simulate/mesh.h"
#include "beltwatch/simulate/scene.h"

namespace beltwatch {

// Calls `paint(pixel, vertex)` wherever the front of the triangle, moved by `shift`, is nearer than
// what `nearness` (one over depth) holds, and updates that. The edge functions are homogeneous, so
// a triangle that reaches behind the camera needs no clipping.
template <typename Paint>
void Rasterise(const Pinhole& camera, const Triangle& triangle, const Vec3& shift,
               cv::Mat1f& nearness, const Paint& paint) {
  std::array<cv::Point3d, 3> p;
  double top = nearness.rows;
  double bottom = 0;
  int behind = 0;
  for (size_t i = 0; i < 3; ++i) {
    p[i] = camera.Homogeneous(triangle[i].position + shift);
    behind += static_cast<int>(p[i].z < 0.01);
    top = std::min(top, p[i].z < 0.01 ? 0 : p[i].y / p[i].z);
    bottom = std::max(bottom, p[i].z < 0.01 ? nearness.rows : p[i].y / p[i].z);
  }
  const double volume = p[0].dot(p[1].cross(p[2]));
  if (behind == 3 || volume > -1e-12) return;
  const std::array edges = {p[1].cross(p[2]) / volume, p[2].cross(p[0]) / volume,
                            p[0].cross(p[1]) / volume};

  const int last_row = cvFloor(std::min<double>(bottom, nearness.rows) - 0.5);
  for (int y = cvCeil(std::max(top, 0.0) - 0.5); y <= last_row; ++y) {
    double left = 0;
    double right = nearness.cols;
    std::array<double, 3> offsets{};
    for (size_t i = 0; i < 3; ++i) {
      offsets[i] = edges[i].y * (y + 0.5) + edges[i].z;
      if (edges[i].x > 0) {
        left = std::max(left, -offsets[i] / edges[i].x);
      } else if (edges[i].x < 0) {
        right = std::min(right, -offsets[i] / edges[i].x);
      } else if (offsets[i] < 0) {
        right = -1;
      }
    }
    if (left > right) continue;
    float* row = nearness[y];
    for (int x = cvCeil(left - 0.5), last = cvFloor(right - 0.5); x <= last; ++x) {
      const auto weight = [&](size_t i) {
        return static_cast<float>(edges[i].x * (x + 0.5) + offsets[i]);
      };
      const Vec3 weights(weight(0), weight(1), weight(2));
      const float near = weights.x + weights.y + weights.z;
      if (near <= row[x]) continue;
      row[x] = near;
      const Vec3 w = weights * (1 / near);
      const auto mix = [&](auto field) {
        return triangle[0].*field * w.x + triangle[1].*field * w.y + triangle[2].*field * w.z;
      };
      paint(cv::Point(x, y),
            Vertex{mix(&Vertex::position) + shift, mix(&Vertex::normal), mix(&Vertex::uv)});
    }
  }
}

// The light that leaves surfaces for the camera. White in the middle of the view gives about 1.
class Shader {
 public:
  explicit Shader(const Scene& scene) : Shader(scene.lamp, scene.camera) {}
  Shader(const Lamp& lamp, const Pinhole& camera)
      : lamp_(lamp),
        halfway_(Unit(Unit(lamp_.position) + Unit(camera.position))),
        power_(lamp_.position.dot(lamp_.position) / Facing(Unit(lamp_.position).z)) {}

  // For a matt white surface.
  float Light(const Vec3& position, const Vec3& normal) const {
    const Vec3 to_lamp = lamp_.position - position;
    const float closeness = 1 / Length(to_lamp);
    const float off_axis = lamp_.focus * (1 + to_lamp.dot(lamp_.aim) * closeness);
    // Light thrown back by the walls makes the fall-off gentler than the inverse square.
    const float reach = power_ * closeness * closeness;
    return 1.5F * reach / ((1 + 0.5F * reach) * (1 + off_axis * (1 + off_axis))) *
           Facing(normal.dot(to_lamp) * closeness);
  }

  Vec3 Shade(const Vertex& at, const Material& material) const {
    const cv::Vec3f grain = grain_.At(at.uv.x * material.grain_per_m.x + material.grain_origin.x,
                                      at.uv.y * material.grain_per_m.y + material.grain_origin.y);
    const Vec3 normal = Unit(at.normal + Vec3(grain[1], grain[2], 0) * material.bump);
    float albedo = std::max(1 + material.mottle * grain[0], 0.2F);
    if (material.dust > 0) {
      const float smear = grain_.At(at.uv.x * 90 + material.grain_origin.y, at.uv.y * 130)[0];
      albedo *= 1 - material.dust * SmoothStep(-0.4F, 1.4F, smear);
    }
    float shine = std::max(normal.dot(halfway_), 0.0F);
    for (int i = 0; i < 5; ++i) shine *= shine;
    const Vec3 colour =
        material.colour * albedo + Vec3(1, 1, 1) * (material.gloss * shine * albedo);
    return colour * Light(at.position, normal);
  }

 private:
  float Facing(float cosine) const {
    return lamp_.ambient * (0.7F + 0.3F * cosine) + (1 - lamp_.ambient) * std::max(cosine, 0.0F);
  }

  const Grain& grain_ = Grain::Shared();
  Lamp lamp_;
  Vec3 halfway_;
  float power_;
};

}  // namespace beltwatch
