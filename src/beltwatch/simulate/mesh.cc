#include "beltwatch/simulate/mesh.h"

#include <algorithm>

namespace beltwatch {

Mesh Loft(const std::vector<Ring>& rings, const Material& material) {
  constexpr float kCreaseCosine = 0.91F;
  const size_t sides = rings.front().size();
  const auto position = [&](size_t i) { return rings[i / sides][i % sides]; };

  std::vector<std::array<size_t, 3>> faces;
  for (size_t i = 0; i + sides < rings.size() * sides; ++i) {
    const size_t next = i - i % sides + (i + 1) % sides;
    faces.push_back({i, next, next + sides});
    faces.push_back({next + sides, i + sides, i});
  }
  const auto area = [&](const std::array<size_t, 3>& face) {
    return (position(face[1]) - position(face[0])).cross(position(face[2]) - position(face[0]));
  };
  std::vector<Vec3> smooth(rings.size() * sides);
  for (const auto& face : faces) {
    const Vec3 weighted = area(face);
    for (const size_t i : face) smooth[i] += weighted;
  }

  Mesh mesh{material, {}};
  for (const auto& face : faces) {
    if (Length(area(face)) < 1e-9F) continue;
    const Vec3 flat = Unit(area(face));
    Triangle& triangle = mesh.triangles.emplace_back();
    for (size_t corner = 0; corner < 3; ++corner) {
      const Vec3 p = position(face.at(corner));
      const Vec3 normal = Unit(smooth[face.at(corner)]);
      // The grain is projected along whichever axis the face is most square to.
      const bool faces_up = std::abs(flat.z) >= std::max(std::abs(flat.x), std::abs(flat.y));
      const bool faces_side = std::abs(flat.x) > std::abs(flat.y);
      const cv::Point2f uv =
          faces_up ? cv::Point2f(p.y, p.x) : cv::Point2f(faces_side ? p.y : p.x, p.z);
      triangle.at(corner) = {p, normal.dot(flat) > kCreaseCosine ? normal : flat, uv};
    }
  }
  return mesh;
}

Mesh Sweep(const std::vector<Vec3>& path, const std::vector<cv::Point2f>& section,
           const Material& material) {
  std::vector<Ring> rings = {Ring(section.size(), path.front())};
  for (size_t i = 0; i < path.size(); ++i) {
    const Vec3 along = Unit(path[std::min(i + 1, path.size() - 1)] - path[i == 0 ? 0 : i - 1]);
    const Vec3 side =
        Unit((std::abs(along.z) < 0.99F ? Vec3(0, 0, 1) : Vec3(0, 1, 0)).cross(along));
    Ring& ring = rings.emplace_back();
    for (const cv::Point2f& p : section)
      ring.push_back(path[i] + side * p.x + along.cross(side) * p.y);
  }
  rings.emplace_back(section.size(), path.back());
  return Loft(rings, material);
}

std::vector<cv::Point2f> RoundSection(float radius, int sides) {
  std::vector<cv::Point2f> section;
  for (int i = 0; i < sides; ++i) {
    const float angle = 2 * kPi * static_cast<float>(i) / static_cast<float>(sides);
    section.emplace_back(radius * std::cos(angle), radius * std::sin(angle));
  }
  return section;
}

std::vector<cv::Point2f> BoxSection(float width, float height) {
  const float x = width / 2;
  const float y = height / 2;
  return {{x, -y}, {x, y}, {-x, y}, {-x, -y}};
}

void Transform(std::vector<Mesh>& meshes, const cv::Matx33f& linear, const Vec3& shift) {
  for (Mesh& mesh : meshes) {
    for (Triangle& triangle : mesh.triangles) {
      for (Vertex& vertex : triangle) {
        vertex.position = linear * vertex.position + shift;
        vertex.normal = Unit(linear * vertex.normal);
      }
    }
  }
}

std::vector<Vec3> Corners(const std::vector<Mesh>& meshes, size_t stride) {
  std::vector<Vec3> corners;
  for (const Mesh& mesh : meshes) {
    for (size_t i = 0; i < mesh.triangles.size(); i += stride) {
      corners.push_back(mesh.triangles[i][0].position);
    }
  }
  return corners;
}

float LongestExtent(const std::vector<Mesh>& meshes) {
  const std::vector<Vec3> points = Corners(meshes);
  float longest = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      longest = std::max(longest, (points[i] - points[j]).dot(points[i] - points[j]));
    }
  }
  return std::sqrt(longest);
}

}  // namespace beltwatch
