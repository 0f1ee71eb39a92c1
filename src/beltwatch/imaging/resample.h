#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "beltwatch/core/frame.h"

namespace beltwatch {

// Turns the `crop` of a frame into a CV_8UC3 RGB picture of `size` in one pass over the planes.
// Shrinking averages areas, so a thin object dims but never vanishes; enlarging is bilinear.
// If `spans` has a range of columns for each row, the pixels outside them are black and not read.
cv::Mat Resample(const Frame& frame, cv::Rect crop, cv::Size size,
                 std::span<const cv::Range> spans = {});

}  // namespace beltwatch
