#include "beltwatch/simulate/rubber.h"

#include <opencv2/imgproc.hpp>

#include "beltwatch/simulate/bed.h"
#include "beltwatch/simulate/scars.h"

namespace beltwatch {
namespace {

// Adds the smudges and specks that start in one stretch, whose first row is `top` in `marks`.
void AddStains(const Scene& scene, std::int64_t stretch, float top, cv::Mat1f& marks) {
  Random random = RandomFor(scene.seed, Stream::kMarks, stretch);
  for (int stains = 130; stains > 0; --stains) {
    const cv::Point2f center = {random.Uniform(0, static_cast<float>(marks.cols)),
                                top + random.Uniform(0, kStretchRows)};
    const float size = random.LogUniform(2, 12);
    const cv::Size2f axes(size, size * random.LogUniform(1, 6));
    // The larger, the fainter.
    const float contrast = random.Uniform(-0.9F, 1) / std::sqrt(size);
    if (center.y < -axes.height || center.y > static_cast<float>(marks.rows) + axes.height)
      continue;
    cv::ellipse(marks, cv::RotatedRect(center, axes, 0), contrast, cv::FILLED);
  }
}

cv::Mat1f PaintMarks(const Scene& scene, std::int64_t first_row, int rows) {
  const std::int64_t loop = std::llround(scene.loop_m / (kStretchRows * kTexelM));
  const auto first =
      static_cast<std::int64_t>(std::floor(static_cast<double>(first_row) / kStretchRows));
  cv::Mat1f marks(rows, BedColumns(scene), 0.0F);
  const auto add = [&](const auto& paint) {
    for (std::int64_t i = first - kScarStretches; i <= first + 1 + rows / kStretchRows; ++i) {
      paint(scene, (i % loop + loop) % loop, static_cast<float>(i * kStretchRows - first_row),
            marks);
    }
  };
  add(AddStains);
  cv::blur(marks, marks, {3, 7});
  if (scene.scars) add(AddScars);
  return marks;
}

}  // namespace

cv::Mat1f PaintRubber(const Scene& scene, std::int64_t first_row, int rows) {
  cv::Mat1f albedo = PaintMarks(scene, first_row, rows);

  // Scrapers and idlers wear broad lanes and fine grooves, which fade in and out along the belt.
  Random random = RandomFor(scene.seed, Stream::kRubber);
  const float streakiness = random.Uniform(0.12F, 0.36F);
  const float lane = random.Uniform(0, Grain::kSide);
  const std::uint64_t sway = random.Next();
  const Grain& grain = Grain::Shared();
  std::vector<cv::Vec3f> streaks(albedo.cols);
  for (int x = 0; x < albedo.cols; ++x) {
    const auto column = static_cast<float>(x);
    streaks[x] = grain.At(0.3F * column, lane) * 0.8F + grain.At(2.3F * column, lane + 99) * 0.6F;
  }
  for (int y = 0; y < rows; ++y) {
    const auto row = static_cast<double>(first_row + y);
    const cv::Vec3f mix =
        cv::Vec3f(1, 0.5F * Wander(sway, row / 330), 0.35F * Wander(sway + 1, row / 110)) *
        streakiness;
    // The sideways drift keeps the grain's tile from coming round again.
    const float u = 200 * Wander(sway + 2, row / 2500);
    const auto v = static_cast<float>(std::fmod(0.23 * row, Grain::kSide));
    for (int x = 0; x < albedo.cols; ++x) {
      const float blotch = 0.07F * grain.At(u + 0.6F * static_cast<float>(x), v)[0];
      float& texel = albedo(y, x);
      texel = scene.rubber_albedo * (1 + texel) * std::max(1 + streaks[x].dot(mix) + blotch, 0.3F);
    }
  }
  return albedo;
}

}  // namespace beltwatch
