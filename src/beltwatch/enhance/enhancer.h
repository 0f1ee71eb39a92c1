#pragma once

#include <opencv2/core/mat.hpp>

namespace beltwatch {

// Brings out a dark picture. Any number of threads may share one.
class Enhancer {
 public:
  virtual ~Enhancer() = default;

  // From CV_8UC3 RGB of any size, down to one pixel, to the same type and size.
  virtual cv::Mat Enhance(const cv::Mat& rgb) const = 0;
};

}  // namespace beltwatch
