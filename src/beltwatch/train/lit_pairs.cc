#include "beltwatch/train/lit_pairs.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "beltwatch/dataset/degrade.h"

namespace beltwatch {
namespace {

constexpr float kLitGrey = 100;  // A place as bright as this is left alone.
constexpr float kMostLift = 1.6F;
constexpr int kCells = 8;  // Across a picture, of the grid on which light is judged or taken away.

cv::Mat RandomView(const cv::Mat& rgb, int least_side, Random& random) {
  const auto span = [&](int side) {
    const int length = std::max(static_cast<int>(side * random.Uniform(0.45F, 1)), least_side);
    const int start = random.Below(side - length + 1);
    return cv::Range(start, start + length);
  };
  const cv::Range rows = span(rgb.rows);
  cv::Mat view = rgb(rows, span(rgb.cols)).clone();
  if (random.Chance(0.3F)) {
    cv::cvtColor(view, view, cv::COLOR_RGB2GRAY);
    cv::cvtColor(view, view, cv::COLOR_GRAY2RGB);
  }
  return view;
}

// `a` where the coarse `share` is 1, and `b` where it is 0.
cv::Mat Blend(const cv::Mat& a, const cv::Mat& b, cv::Mat1f share) {
  cv::resize(share, share, {4 * kCells, 4 * kCells}, 0, 0, cv::INTER_CUBIC);
  cv::resize(cv::min(cv::max(share, 0), 1), share, a.size());
  cv::Mat blend;
  cv::blendLinear(a, b, share, 1 - share, blend);
  return blend;
}

cv::Mat WithDimPartsLifted(const cv::Mat& rgb) {
  cv::Mat1b curve(1, 256);
  for (int i = 0; i < 256; ++i)
    curve(i) = cv::saturate_cast<uchar>(kMostLift * i / (1 + (kMostLift - 1) * i / 255));
  cv::Mat lifted;
  cv::LUT(rgb, curve, lifted);
  cv::Mat coarse;
  cv::cvtColor(rgb, coarse, cv::COLOR_RGB2GRAY);
  cv::resize(coarse, coarse, {kCells, kCells}, 0, 0, cv::INTER_AREA);
  coarse.convertTo(coarse, CV_32F, -1.5 / kLitGrey, 1.5);
  return Blend(lifted, rgb, coarse);
}

cv::Mat Darkened(const cv::Mat& rgb, Random& random) {
  cv::Mat dark = rgb.clone();
  Darken(dark, random.LogUniform(kLeastLight / 2, 0.3F), random);
  return dark;
}

}  // namespace

std::array<std::pair<cv::Mat, cv::Mat>, kPairsPerLitPicture> PairsFromLit(const cv::Mat& rgb,
                                                                          int least_side,
                                                                          Random& random) {
  std::array<std::pair<cv::Mat, cv::Mat>, kPairsPerLitPicture> pairs;
  for (auto& [dark, bright] : pairs) {
    dark = RandomView(rgb, least_side, random);
    bright = WithDimPartsLifted(dark);
  }
  pairs[1].first = Darkened(pairs[1].first, random);
  cv::Mat1f shade(3, 3);
  for (float& share : shade) share = random.Uniform(-0.4F, 2);
  pairs[2].first = Blend(Darkened(pairs[2].first, random), pairs[2].first, shade);
  return pairs;
}

}  // namespace beltwatch
