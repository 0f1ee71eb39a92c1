#include "beltwatch/media/orientation.h"

#include <cstdlib>
#include <opencv2/core.hpp>

namespace beltwatch {

Orientation Orientation::FromExif(std::uint32_t value) {
  return {.transpose = value >= 5 && value <= 8,
          .mirror_x = value == 2 || value == 3 || value == 6 || value == 7,
          .mirror_y = value == 3 || value == 4 || value == 7 || value == 8};
}

Orientation Orientation::FromDisplayMatrix(std::span<const std::int32_t, 9> matrix) {
  // A stored (x, y) is shown at (ax + cy, bx + dy).
  const std::int64_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
  if (std::abs(b) > std::abs(a)) return {.transpose = true, .mirror_x = c < 0, .mirror_y = b < 0};
  return {.transpose = false, .mirror_x = a < 0, .mirror_y = d < 0};
}

cv::Size Orientation::Apply(cv::Size stored) const {
  return transpose ? cv::Size(stored.height, stored.width) : stored;
}

void Orientation::Apply(Frame& frame) const {
  if (!transpose && !mirror_x && !mirror_y) return;
  const int flip_code = mirror_x && mirror_y ? -1 : static_cast<int>(mirror_x);
  for (cv::Mat& plane : frame.planes) {
    cv::Mat turned;
    if (transpose) cv::transpose(plane, turned);
    if (mirror_x || mirror_y) cv::flip(transpose ? turned : plane, turned, flip_code);
    plane = turned;
  }
  frame.owner.reset();
}

}  // namespace beltwatch
