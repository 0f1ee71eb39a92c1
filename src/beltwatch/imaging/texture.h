#pragma once

#include <opencv2/core/mat.hpp>

namespace beltwatch {

// Properties of a symmetric grey-level co-occurrence matrix p(i, j), as scikit-image defines them.
// The defaults are those of a flat patch.
struct Cooccurrence {
  double energy = 1;       // The square root of the sum of p^2.
  double contrast = 0;     // The mean of (i - j)^2.
  double correlation = 1;  // Of i and j.
  double homogeneity = 1;  // The inverse difference moment: the mean of 1 / (1 + (i - j)^2).
};

// Over the pairs of pixels that are `step` apart and both in the mask; flat if there is none.
// `grey` is CV_8UC1, and a value v counts as level v * levels / 256, with 1 to 256 levels. `mask`
// is CV_8UC1 of the same size, or empty for every pixel.
Cooccurrence MeasureCooccurrence(const cv::Mat& grey, const cv::Mat& mask, cv::Point step,
                                 int levels);

}  // namespace beltwatch
