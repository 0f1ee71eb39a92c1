#pragma once

#include <vector>

#include "beltwatch/simulate/scene.h"

namespace beltwatch {

// Paints the flat part of a frame: the scenery, which is drawn once, and the bed that moves through
// it. It keeps only the stretch of bed in view, so travel must never go back.
class BeltPainter {
 public:
  static constexpr float kMaxBlurM = 0.5F;

  explicit BeltPainter(const Scene& scene);

  // `blur_m` is the travel during the exposure. `shadow` darkens the belt, by all of it at 255.
  void Paint(double travel_m, float blur_m, const cv::Mat1b& shadow, cv::Mat3f& radiance);

  // One over the depth of each pixel.
  const cv::Mat1f& nearness() const { return nearness_; }

 private:
  struct BeltPixel {
    int index = 0;
    int column = 0;
    float row = 0;        // At no travel.
    float footprint = 0;  // The rows that the pixel covers.
    Vec3 light;
  };

  void Extend(std::int64_t first_row, std::int64_t last_row);

  Scene scene_;
  cv::Mat3f scenery_;
  cv::Mat1f nearness_;
  std::vector<BeltPixel> pixels_;
  int first_row_ = 0;
  int last_row_ = 0;

  // Running sums down each column of the bed, in a ring of rows. The mean over any length, for
  // motion blur and foreshortening alike, is then one difference. They wrap round harmlessly.
  std::vector<std::uint32_t> sums_;
  int columns_;
  std::int64_t row_mask_ = 0;
  std::int64_t next_chunk_ = std::numeric_limits<std::int64_t>::min();
};

}  // namespace beltwatch
