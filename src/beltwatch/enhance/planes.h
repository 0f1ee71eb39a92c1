#pragma once

#include <opencv2/core/mat.hpp>

#include "beltwatch/engine/engine.h"

// Between pictures and a network's float planes.
namespace beltwatch {

// Planes whose values are still to be written.
FeatureMap MakePlanes(cv::Size size, int channels);

// One channel as CV_32FC1. It shares the values.
cv::Mat PlaneOf(const FeatureMap& planes, int channel);

// The grey levels that become 0 and 1.
struct Levels {
  double black = 0;
  double white = 255;
};

// The `area` of a CV_8UC3 picture. Past its right and bottom edges the last pixels repeat.
FeatureMap ToPlanes(const cv::Mat& rgb, cv::Rect area, Levels levels = {});

// Writes the `area` of three planes into a CV_8UC3 picture of that size.
void FromPlanes(const FeatureMap& planes, cv::Rect area, cv::Mat rgb);

// The mean colour of each cell of a grid of kLightThumbnailSide squared, from 0 to 1. In the dark
// it needs the fractions of a grey level that a picture of bytes would lose.
FeatureMap LightThumbnail(const cv::Mat& rgb);

// The picture's darkest and brightest values, to which KinD stretches it. A range of under 16 is
// widened, so that a flat picture keeps its grey.
Levels StretchLevels(const cv::Mat& rgb);

}  // namespace beltwatch
