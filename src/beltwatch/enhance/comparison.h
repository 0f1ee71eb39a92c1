#pragma once

#include <memory>
#include <vector>

#include "beltwatch/enhance/enhancer.h"

namespace beltwatch {

// Draws a picture and every method's result side by side, three to a row, each under its name.
class EnhancerComparison {
 public:
  // A larger picture is shrunk to this longest side first.
  static constexpr int kMaxSide = 800;

  explicit EnhancerComparison(int threads);

  cv::Mat Draw(const cv::Mat& rgb) const;

 private:
  std::vector<std::unique_ptr<Enhancer>> enhancers_;  // As in kEnhancerNames.
};

}  // namespace beltwatch
