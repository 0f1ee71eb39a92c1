#pragma once

#include <array>
#include <vector>

#include "beltwatch/simulate/pinhole.h"

namespace beltwatch {

struct Material {
  Vec3 colour = {0.2F, 0.2F, 0.2F};  // Linear RGB albedo.
  float mottle = 0.2F;               // How much the albedo varies.
  float bump = 0.1F;                 // How much the normal does.
  float gloss = 0;
  float dust = 0;                        // How much of it is smeared black.
  cv::Point2f grain_per_m = {200, 200};  // Scales Vertex::uv into the Grain.
  cv::Point2f grain_origin;
};

struct Vertex {
  Vec3 position;
  Vec3 normal;
  cv::Point2f uv;  // In metres over the surface; x runs along a tube.
};

using Triangle = std::array<Vertex, 3>;  // Anticlockwise from outside.

struct Mesh {
  Material material;
  std::vector<Triangle> triangles;
};

using Ring = std::vector<Vec3>;

// Skins closed rings of equal size, each anticlockwise about the way to the next. Shading is smooth
// except across sharp edges.
Mesh Loft(const std::vector<Ring>& rings, const Material& material);

// Carries an anticlockwise section along a path and closes both ends. The section's y is up.
Mesh Sweep(const std::vector<Vec3>& path, const std::vector<cv::Point2f>& section,
           const Material& material);

std::vector<cv::Point2f> RoundSection(float radius, int sides = 8);
std::vector<cv::Point2f> BoxSection(float width, float height);

// Turns and scales the meshes about the origin, then shifts them.
void Transform(std::vector<Mesh>& meshes, const cv::Matx33f& linear, const Vec3& shift = {});

// Every `stride`th triangle's first corner.
std::vector<Vec3> Corners(const std::vector<Mesh>& meshes, size_t stride = 1);

// The greatest distance between two vertices.
float LongestExtent(const std::vector<Mesh>& meshes);

}  // namespace beltwatch
