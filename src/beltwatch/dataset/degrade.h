#pragma once

#include <opencv2/core/mat.hpp>

#include "beltwatch/core/random.h"

// What a poor lamp, a dusty roadway and a cheap recorder do to a CV_8UC3 RGB picture.
namespace beltwatch {

inline constexpr float kLeastLight = 1.0F / 64;

// Retakes the picture with `light` times the light, with a sensor's shot and read noise. The
// camera's gain sometimes makes up part of the loss.
void Darken(cv::Mat& rgb, float light, Random& random);

// Drops fine detail from blocks of 8x8 pixels, as JPEG and H.264 do. `step` is the quantiser's, in
// grey levels, for the coarsest detail.
void Compress(cv::Mat& rgb, float step);

// A few at random of: uneven light, haze, glare, grey, sharpening, darkness down to kLeastLight,
// burnt-in text and compression.
void Degrade(cv::Mat& rgb, Random& random);

}  // namespace beltwatch
