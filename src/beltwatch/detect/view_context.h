#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>

#include "beltwatch/core/box.h"

namespace beltwatch {

// What a camera's pipeline knows about a view, and a detector that is shared between cameras
// cannot. Everything is in the view's pixels. With `plain` alone it describes a still.
struct ViewContext {
  cv::Mat plain;     // The view before it was enhanced.
  cv::Mat previous;  // The same of the frame before, if the belt has been seen to move since.
  cv::Matx33d now_from_before = cv::Matx33d::eye();  // Moves a pixel of the load.
  std::function<bool(cv::Point2f)> on_belt = [](cv::Point2f) { return true; };
  std::function<double(const Box&)> area_mm2;  // Empty without a belt width.
};

}  // namespace beltwatch
