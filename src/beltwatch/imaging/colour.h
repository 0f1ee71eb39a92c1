#pragma once

#include "beltwatch/imaging/resample.h"

namespace beltwatch {

// The whole frame as CV_8UC3 RGB, for people to look at. The frame path uses BeltView instead.
inline cv::Mat ToRgb(const Frame& frame, cv::Size size) {
  return Resample(frame, {{}, frame.size()}, size);
}

inline cv::Mat ToRgb(const Frame& frame) { return ToRgb(frame, frame.size()); }

}  // namespace beltwatch
