#pragma once

#include <opencv2/core/mat.hpp>

#include "beltwatch/core/random.h"

// Ways to hide parts of a CV_8UC3 picture in place, as coal hides part of an object. They leave the
// labels alone: a partly hidden object keeps one whole box.
namespace beltwatch {

// GridMask, equations 14 to 18 of the YOLOv4 paper. Each cell keeps a strip of `kept_edge` * `cell`
// pixels along its top and its left, so the kept share of the picture is 2r - r^2.
struct Grid {
  int cell = 0;         // d
  float kept_edge = 0;  // r
  cv::Point offset;     // Of the first whole cell; each from 0 to d - 1.
};
void ApplyGridMask(cv::Mat& rgb, const Grid& grid);
Grid RandomGrid(cv::Size picture, float kept_edge, Random& random);

// Fills one rectangle of random size and shape with noise.
void RandomErase(cv::Mat& rgb, Random& random);

// Blacks out one square, which may overhang the picture.
void Cutout(cv::Mat& rgb, Random& random);

// Divides the picture into square patches and fills some of them with its mean colour.
void HideAndSeek(cv::Mat& rgb, Random& random);

}  // namespace beltwatch
