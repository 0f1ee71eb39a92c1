#include "beltwatch/simulate/bed.h"

#include <opencv2/imgproc.hpp>

#include "beltwatch/simulate/rubber.h"

namespace beltwatch {
namespace {

constexpr int kMargin = 10;  // Rows beyond a chunk that its shading looks at.
constexpr int kRows = kChunkRows + 2 * kMargin;

// A chunk and its margins. Heights are in texels.
struct Relief {
  std::int64_t first_row = 0;
  cv::Mat1f albedo;
  cv::Mat1f height;
  cv::Mat1f shine;
};

// The load's edges at a row, in columns.
std::pair<float, float> LoadColumns(const Scene& scene, std::int64_t row) {
  const double belt_m = static_cast<double>(row) * kTexelM;
  return {(scene.half_width_m - scene.LoadEdgeAt(belt_m, -1)) / kTexelM,
          (scene.half_width_m + scene.LoadEdgeAt(belt_m, 1)) / kTexelM};
}

void SpreadFines(const Scene& scene, Relief& relief) {
  if (scene.load_half_width_m <= 0) return;
  const Grain& grain = Grain::Shared();
  for (int y = 0; y < kRows; ++y) {
    const std::int64_t row = relief.first_row + y;
    const auto [left, right] = LoadColumns(scene, row);
    Random random = RandomFor(~scene.seed, Stream::kBed, row);
    const float u = 300 * Wander(scene.seed, static_cast<double>(row) / 1500);
    const auto v = static_cast<float>(std::fmod(0.37 * static_cast<double>(row), Grain::kSide));
    for (int x = std::max(cvRound(left) - 12, 0);
         x < std::min(cvRound(right) + 12, relief.albedo.cols); ++x) {
      const auto column = static_cast<float>(x);
      const cv::Vec3f swell = grain.At(u + 0.37F * column, v);
      const float cover = SmoothStep(-3, 4, std::min(column - left, right - column) + 3 * swell[2]);
      const float grit = random.Uniform(-1, 1);
      const float coal = scene.coal_albedo * (0.9F + 0.1F * swell[0] + 0.3F * grit);
      relief.albedo(y, x) += (coal - relief.albedo(y, x)) * cover;
      relief.height(y, x) = cover * (1.5F + 0.9F * swell[1] + 0.3F * grit);
    }
  }
}

// Stamps a low pyramid with a tilted, cut-off top.
void AddLump(const Scene& scene, cv::Point2f center, float radius, Random random, Relief& relief) {
  const cv::Rect area =
      cv::Rect(cv::Point(center - cv::Point2f(radius, radius) * 1.3F),
               cv::Point(center + cv::Point2f(radius, radius) * 1.3F) + cv::Point(1, 1)) &
      cv::Rect({}, relief.height.size());
  if (area.empty()) return;
  std::array<cv::Point2f, 5> sides;
  float angle = random.Uniform(0, 2 * kPi);
  for (cv::Point2f& side : sides) {
    angle += random.Uniform(1.05F, 1.45F);
    side = cv::Point2f(std::cos(angle), std::sin(angle)) * (random.Uniform(1, 1.9F) / radius);
  }
  const cv::Point2f tilt = {random.Uniform(-0.5F, 0.5F), random.Uniform(-0.5F, 0.5F)};
  const float top = radius * random.Uniform(0.3F, 0.7F);
  const float base = random.Uniform(0.5F, 3);
  const float albedo = scene.coal_albedo * (random.Chance(0.04F) ? random.Uniform(1.6F, 3.5F)
                                                                 : random.Uniform(0.65F, 1.45F));
  const float shine =
      scene.glint * (random.Chance(0.12F) ? 1.1F * std::min(1.0F, 4 / radius) : 0.03F);
  for (int y = area.y; y < area.br().y; ++y) {
    for (int x = area.x; x < area.br().x; ++x) {
      const cv::Point2f offset = cv::Point2f(cv::Point(x, y)) - center;
      float out = 0;
      for (const cv::Point2f& side : sides) out = std::max(out, side.dot(offset));
      if (out >= 1) continue;
      const float height = base + std::min(1.2F * radius * (1 - out), top + tilt.dot(offset));
      if (height <= relief.height(y, x)) continue;
      relief.height(y, x) = height;
      relief.albedo(y, x) = albedo + 0.25F * (relief.albedo(y, x) - albedo);
      relief.shine(y, x) = shine;
    }
  }
}

// Lumps belong to bands of rows, so that neighbouring chunks agree on those they share.
void ScatterLumps(const Scene& scene, Relief& relief) {
  constexpr int kBandRows = 32;
  const float largest = 0.5F * scene.lump_m / kTexelM;
  const std::int64_t first_band = (relief.first_row + kMargin) / kBandRows - 2;
  for (std::int64_t band = first_band; band < first_band + kChunkRows / kBandRows + 4; ++band) {
    Random random = RandomFor(scene.seed, Stream::kBed, band);
    const auto [left, right] = LoadColumns(scene, band * kBandRows + kBandRows / 2);
    const auto top = static_cast<float>(band * kBandRows - relief.first_row);
    const auto scatter = [&](float count, float from, float to, float least, float most) {
      for (int i = cvFloor(count + random.Uniform()); i > 0; --i) {
        const cv::Point2f center = {random.Uniform(from, to), top + random.Uniform(0, kBandRows)};
        const float radius = random.LogUniform(least, most);
        AddLump(scene, center, radius, Random(random.Next()), relief);
      }
    };
    const float width = right - left;
    scatter(width * 0.4F, left, right, 1.3F, 4);
    scatter(width * 0.17F * scene.coarseness, left, right, 3.5F, 8);
    scatter(width * 0.05F * scene.coarseness, left + 5, right - 5, 7, largest);
    scatter(4, 15, static_cast<float>(relief.height.cols) - 15, 1.2F, 4);  // Spillage.
  }
}

cv::Mat1f Illuminate(const Scene& scene, const Relief& relief) {
  const auto in_texels = [](const Vec3& way) { return Unit({way.x, -way.y, way.z}); };
  const Vec3 light = in_texels(scene.lamp.position);
  const Vec3 halfway = Unit(light + in_texels(scene.camera.position));
  const cv::Point2f level =
      cv::Point2f(light.x, light.y) / std::max(std::hypot(light.x, light.y), 1e-3F);
  const float rise = light.z / std::max(std::hypot(light.x, light.y), 1e-3F);
  const cv::Point near_step = level * 3;
  const cv::Point far_step = level * 7;
  const float ambient = scene.lamp.ambient;

  cv::Mat1f height;
  cv::copyMakeBorder(relief.height, height, 0, 0, kMargin, kMargin, cv::BORDER_REPLICATE);
  cv::Mat1f around;
  cv::blur(relief.height, around, {13, 13});
  cv::Mat1f bed(kChunkRows, relief.height.cols);
  for (int y = kMargin; y < kMargin + kChunkRows; ++y) {
    for (int x = 0; x < bed.cols; ++x) {
      const cv::Point at(x + kMargin, y);
      const float here = height(at);
      const Vec3 normal = Unit({height(y, at.x - 1) - height(y, at.x + 1),
                                height(y - 1, at.x) - height(y + 1, at.x), 2});
      const float blocked =
          std::max(height(at + near_step) - 3 * rise, height(at + far_step) - 7 * rise) - here;
      const float lit = std::clamp(1 - 0.6F * blocked, 0.15F, 1.0F);
      const float open = std::clamp(1 + 0.2F * (here - around(y, x)), 0.35F, 1.15F);
      float glint = std::max(normal.dot(halfway), 0.0F);
      for (int i = 0; i < 5; ++i) glint *= glint;
      const float diffuse =
          ambient + (1 - ambient) * lit * std::max(normal.dot(light), 0.0F) / light.z;
      bed(y - kMargin, x) = relief.albedo(y, x) * diffuse * open + relief.shine(y, x) * glint * lit;
    }
  }
  return bed;
}

}  // namespace

cv::Mat1f PaintBed(const Scene& scene, std::int64_t chunk) {
  const std::int64_t first_row = chunk * kChunkRows - kMargin;
  const cv::Size size(BedColumns(scene), kRows);
  Relief relief = {first_row, PaintRubber(scene, first_row, kRows), {size, 0.0F}, {size, 0.0F}};
  SpreadFines(scene, relief);
  ScatterLumps(scene, relief);
  return Illuminate(scene, relief);
}

}  // namespace beltwatch
