#include "beltwatch/core/frame.h"

#include <opencv2/core.hpp>

namespace beltwatch {

Frame Frame::FromRgb(const cv::Mat& rgb) {
  CV_Assert(rgb.type() == CV_8UC3);
  Frame frame;
  cv::split(rgb, frame.planes.data());
  return frame;
}

}  // namespace beltwatch
