#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "beltwatch/core/frame.h"

namespace beltwatch {

enum class Shrinking : bool {
  kArea,      // A thin object dims but never vanishes.
  kBilinear,  // Skips pixels. It is what Darknet's networks were trained on.
};

// Turns the `crop` of a frame into a CV_8UC3 RGB picture of `size` in one pass over the planes.
// Enlarging is bilinear. If `spans` has a range of columns for each row, the pixels outside them
// are black and are not read.
cv::Mat Resample(const Frame& frame, cv::Rect crop, cv::Size size,
                 Shrinking shrinking = Shrinking::kArea, std::span<const cv::Range> spans = {});

}  // namespace beltwatch
