#include "beltwatch/simulate/belt_painter.h"

#include <bit>

#include "beltwatch/simulate/bed.h"
#include "beltwatch/simulate/raster.h"
#include "beltwatch/simulate/scenery.h"

namespace beltwatch {
namespace {

constexpr float kSumScale = 16384;
constexpr float kMaxFootprint = 40;

int ReachInRows(float blur_m) { return cvCeil((blur_m / kTexelM + kMaxFootprint) / 2) + 3; }

Vec3 TintAt(const Scene& scene, float x) {
  const float edge = SmoothStep(0.72F, 0.9F, std::abs(x) / scene.half_width_m);
  const float bare = SmoothStep(-0.06F, 0.06F, std::abs(x) - scene.load_half_width_m);
  const Vec3 rubber = scene.rubber_tint + (scene.edge_tint - scene.rubber_tint) * edge;
  return scene.coal_tint + (rubber - scene.coal_tint) * bare;
}

}  // namespace

BeltPainter::BeltPainter(const Scene& scene)
    : scene_(scene),
      scenery_(scene.camera.size, cv::Vec3f()),
      nearness_(scene.camera.size, 0.0F),
      columns_(BedColumns(scene)) {
  const Shader shader(scene);
  const Pinhole& camera = scene.camera;
  for (const Triangle& triangle : BuildBeltSurface(scene).triangles) {
    Rasterise(camera, triangle, {}, nearness_, [&](cv::Point pixel, const Vertex& at) {
      const Vec3& p = at.position;
      const float lit = scene.LitAt(p.y);
      if (lit <= 0) return;
      const cv::Point2f step = camera.Project(p + Vec3(0, kTexelM, 0)) - camera.Project(p);
      pixels_.push_back({pixel.y * nearness_.cols + pixel.x,
                         std::clamp(cvFloor((p.x + scene.half_width_m) / kTexelM), 0, columns_ - 1),
                         -p.y / kTexelM,
                         std::min(1 / std::sqrt(step.dot(step) + 1e-9F), kMaxFootprint),
                         TintAt(scene, p.x) * (shader.Light(p, at.normal) * lit)});
    });
  }
  const cv::Mat1f belt_nearness = nearness_.clone();
  for (const Mesh& mesh : BuildScenery(scene)) {
    for (const Triangle& triangle : mesh.triangles) {
      Rasterise(camera, triangle, {}, nearness_, [&](cv::Point pixel, const Vertex& at) {
        const float lit =
            scene.hood ? 1 : 0.15F + 0.85F * scene.LitAt(at.position.y - 0.3F * scene.away);
        scenery_(pixel) = shader.Shade(at, mesh.material) * lit;
      });
    }
  }
  std::erase_if(pixels_, [&](const BeltPixel& pixel) {
    return nearness_[0][pixel.index] != belt_nearness[0][pixel.index];
  });
  for (const BeltPixel& pixel : pixels_) {
    first_row_ = std::min(first_row_, cvFloor(pixel.row));
    last_row_ = std::max(last_row_, cvCeil(pixel.row));
  }
  const size_t rows =
      std::bit_ceil<size_t>(last_row_ - first_row_ + 2 * ReachInRows(kMaxBlurM) + 2 * kChunkRows);
  sums_.resize(rows * columns_);
  row_mask_ = static_cast<std::int64_t>(rows) - 1;
}

void BeltPainter::Extend(std::int64_t first_row, std::int64_t last_row) {
  const auto first_chunk =
      static_cast<std::int64_t>(std::floor(static_cast<double>(first_row) / kChunkRows));
  for (next_chunk_ = std::max(next_chunk_, first_chunk); next_chunk_ * kChunkRows <= last_row;
       ++next_chunk_) {
    const cv::Mat1f bed = PaintBed(scene_, next_chunk_);
    for (int y = 0; y < kChunkRows; ++y) {
      const std::int64_t row = next_chunk_ * kChunkRows + y;
      const std::uint32_t* before = &sums_[(row & row_mask_) * columns_];
      std::uint32_t* after = &sums_[((row + 1) & row_mask_) * columns_];
      for (int x = 0; x < columns_; ++x) after[x] = before[x] + cvRound(bed(y, x) * kSumScale);
    }
  }
}

void BeltPainter::Paint(double travel_m, float blur_m, const cv::Mat1b& shadow,
                        cv::Mat3f& radiance) {
  const double rows = travel_m / kTexelM;
  const auto whole = static_cast<std::int64_t>(rows);
  const auto fraction = static_cast<float>(rows - static_cast<double>(whole));
  // Rows behind the view are painted for the longest blur, as a later frame may have it.
  Extend(whole + first_row_ - ReachInRows(kMaxBlurM), whole + last_row_ + ReachInRows(blur_m));

  scenery_.copyTo(radiance);
  const float blur_rows = blur_m / kTexelM;
  cv::Vec3f* out = radiance[0];
  const std::uint8_t* shade = shadow[0];
  for (const BeltPixel& pixel : pixels_) {
    const float length = std::max(std::max(pixel.footprint, 1.0F), blur_rows);
    const float from = pixel.row + fraction - length / 2;
    const int first = cvFloor(from);
    const int last = cvFloor(from + length);
    const auto sum = [&](int row) {
      return sums_[((whole + row) & row_mask_) * columns_ + pixel.column];
    };
    const float total =
        static_cast<float>(sum(last) - sum(first)) +
        static_cast<float>(sum(last + 1) - sum(last)) * (from + length - static_cast<float>(last)) -
        static_cast<float>(sum(first + 1) - sum(first)) * (from - static_cast<float>(first));
    out[pixel.index] = pixel.light * (total * static_cast<float>(255 - shade[pixel.index]) /
                                      (255 * kSumScale * length));
  }
}

}  // namespace beltwatch
