#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace beltwatch {

// A CV_8UC1 or RGB CV_8UC3 picture in grey, and `levels` - 1 halvings of it under the filter
// [1 3 3 1] / 8. Odd sides round up, and borders repeat. Measured from the top-left corner, a point
// at x in one level is at x / 2 in the next.
//
// kernel::kSlack bytes after each row, and a row after the last, may be read. The first two bytes
// after a row repeat its last pixel.
std::vector<cv::Mat> GreyPyramid(const cv::Mat& picture, int levels);

}  // namespace beltwatch
