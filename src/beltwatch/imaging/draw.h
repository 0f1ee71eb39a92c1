#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "beltwatch/core/belt_geometry.h"
#include "beltwatch/core/box.h"

namespace beltwatch {

// These draw on a CV_8UC3 RGB picture, at a weight that suits its size.

// A box in its class's colour, under a UTF-8 caption.
void DrawBox(cv::Mat& rgb, const Box& box, int class_id, const std::string& caption);

void DrawBeltOutline(cv::Mat& rgb, const BeltCorners& corners);

// A line of text in the bottom-left corner.
void DrawStatus(cv::Mat& rgb, const std::string& text);

}  // namespace beltwatch
