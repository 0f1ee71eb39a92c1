#include "beltwatch/simulate/rubber.h"

#include <opencv2/imgproc.hpp>

#include "beltwatch/simulate/bed.h"

namespace beltwatch {
namespace {

constexpr int kStretchRows = 400;  // Marks are drawn a stretch at a time, and none is longer.

// Adds the marks that start in one stretch, whose first row is `top` in `marks`.
void AddMarks(const Scene& scene, std::int64_t stretch, float top, cv::Mat1f& marks) {
  Random random = RandomFor(scene.seed, Stream::kMarks, stretch);
  const auto width = static_cast<float>(marks.cols);
  const auto anywhere = [&] {
    return cv::Point2f{random.Uniform(0, width), top + random.Uniform(0, kStretchRows)};
  };
  for (int stains = 90; stains > 0; --stains) {
    const cv::Point2f center = anywhere();
    const float size = random.LogUniform(2, 16);
    const cv::Size2f axes(size, size * random.LogUniform(1, 5));
    cv::ellipse(marks, cv::RotatedRect(center, axes, 0), random.Uniform(-0.4F, 0.35F), cv::FILLED);
  }
  if (!scene.scars) return;
  for (int scars = random.Below(3); scars > 0; --scars) {
    cv::Point2f at = anywhere();
    float heading = random.Normal() * 0.25F;
    const float contrast = random.Chance(0.7F) ? random.Uniform(0.4F, 1.6F) : -0.55F;
    const float thickness = random.Uniform(1, 4.5F);
    const int steps = 8 + random.Below(24);
    for (int i = 0; i < steps; ++i) {
      const float strength =
          std::sin(kPi * (static_cast<float>(i) + 0.5F) / static_cast<float>(steps));
      const cv::Point2f next = at + cv::Point2f(std::sin(heading), std::cos(heading)) * 9;
      cv::line(marks, at, next, contrast * random.Uniform(0.5F, 1),
               1 + cvFloor(thickness * strength));
      at = next;
      heading += random.Normal() * 0.13F;
    }
  }
  if (random.Chance(0.2F)) {
    const float y = anywhere().y;
    const float bias = random.Chance(0.5F) ? 0 : 0.3F * width;
    const float contrast = random.Chance(0.5F) ? -0.5F : 0.8F;
    cv::line(marks, cv::Point2f(0, y), cv::Point2f(width, y + bias), contrast, 2 + random.Below(6));
  }
}

}  // namespace

cv::Mat1f PaintRubber(const Scene& scene, std::int64_t first_row, int rows) {
  cv::Mat1f albedo(rows, BedColumns(scene), 0.0F);
  const auto stretch =
      static_cast<std::int64_t>(std::floor(static_cast<double>(first_row) / kStretchRows));
  for (std::int64_t i = stretch - 1; i <= stretch + 2; ++i) {
    AddMarks(scene, i, static_cast<float>(i * kStretchRows - first_row), albedo);
  }
  cv::blur(albedo, albedo, {3, 3});

  Random random = RandomFor(scene.seed, Stream::kRubber);
  const float streakiness = random.Uniform(0.08F, 0.28F);
  const float lane = random.Uniform(0, Grain::kSide);
  const std::uint64_t sway = random.Next();
  const Grain& grain = Grain::Shared();
  std::vector<cv::Vec3f> streaks(albedo.cols);
  for (int x = 0; x < albedo.cols; ++x) streaks[x] = grain.At(0.55F * static_cast<float>(x), lane);
  for (int y = 0; y < rows; ++y) {
    const auto row = static_cast<double>(first_row + y);
    const cv::Vec3f mix =
        cv::Vec3f(1, 0.6F * Wander(sway, row / 230), 0.6F * Wander(sway + 1, row / 90)) *
        streakiness;
    // The sideways drift keeps the grain's tile from coming round again.
    const float u = 200 * Wander(sway + 2, row / 2500);
    const auto v = static_cast<float>(std::fmod(0.23 * row, Grain::kSide));
    for (int x = 0; x < albedo.cols; ++x) {
      const float blotch = 0.09F * grain.At(u + 0.6F * static_cast<float>(x), v)[0];
      float& texel = albedo(y, x);
      texel = scene.rubber_albedo * (1 + texel) * std::max(1 + streaks[x].dot(mix) + blotch, 0.3F);
    }
  }
  return albedo;
}

}  // namespace beltwatch
