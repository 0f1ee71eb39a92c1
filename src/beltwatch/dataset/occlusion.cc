#include "beltwatch/dataset/occlusion.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace beltwatch {
namespace {

cv::Mat Part(cv::Mat& rgb, const cv::Rect& rect) { return rgb(rect & cv::Rect({}, rgb.size())); }

// A length in pixels, between two shares of the picture's shorter side.
int RandomLength(cv::Size picture, float least, float most, Random& random) {
  const auto side = static_cast<float>(std::min(picture.width, picture.height));
  return std::max(2, cvRound(side * random.Uniform(least, most)));
}

}  // namespace

void ApplyGridMask(cv::Mat& rgb, const Grid& grid) {
  const int kept = cvRound(grid.kept_edge * static_cast<float>(grid.cell));
  for (int y = grid.offset.y - grid.cell; y < rgb.rows; y += grid.cell) {
    for (int x = grid.offset.x - grid.cell; x < rgb.cols; x += grid.cell) {
      Part(rgb, {x + kept, y + kept, grid.cell - kept, grid.cell - kept}).setTo(0);
    }
  }
}

// These sizes keep a hole smaller than a typical stone, so that one is seldom hidden whole.
Grid RandomGrid(cv::Size picture, float kept_edge, Random& random) {
  const int cell = RandomLength(picture, 0.1F, 0.3F, random);
  return {cell, kept_edge, {random.Below(cell), random.Below(cell)}};
}

void RandomErase(cv::Mat& rgb, Random& random) {
  const cv::Size size(RandomLength(rgb.size(), 0.08F, 0.35F, random),
                      RandomLength(rgb.size(), 0.08F, 0.35F, random));
  const cv::Point corner{random.Below(std::max(rgb.cols - size.width, 0) + 1),
                         random.Below(std::max(rgb.rows - size.height, 0) + 1)};
  cv::Mat part = Part(rgb, {corner, size});
  cv::RNG(random.Next()).fill(part, cv::RNG::UNIFORM, cv::Scalar::all(0), cv::Scalar::all(256));
}

void Cutout(cv::Mat& rgb, Random& random) {
  const int side = RandomLength(rgb.size(), 0.2F, 0.2F, random);
  Part(rgb, {random.Below(rgb.cols) - side / 2, random.Below(rgb.rows) - side / 2, side, side})
      .setTo(0);
}

void HideAndSeek(cv::Mat& rgb, Random& random) {
  constexpr float kHiddenShare = 0.25F;
  const int side = RandomLength(rgb.size(), 0.05F, 0.12F, random);
  const cv::Scalar mean = cv::mean(rgb);
  for (int y = 0; y < rgb.rows; y += side) {
    for (int x = 0; x < rgb.cols; x += side) {
      if (random.Chance(kHiddenShare)) Part(rgb, {x, y, side, side}).setTo(mean);
    }
  }
}

}  // namespace beltwatch
