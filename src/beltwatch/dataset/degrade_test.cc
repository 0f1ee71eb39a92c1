#include "beltwatch/dataset/degrade.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/pictures.h"

namespace beltwatch {
namespace {

// The mean over seeds of the noise's share of the level, and the least mean level.
std::pair<double, double> NoiseAndLevel(float light) {
  double noise = 0;
  double least = 255;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    cv::Mat rgb(48, 48, CV_8UC3, cv::Scalar::all(128));
    Darken(rgb, light, random);
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(rgb, mean, deviation);
    noise += deviation[1] / mean[1] / 30;
    least = std::min(least, mean[1]);
  }
  return {noise, least};
}

TEST(Darken, FollowsTheToneCurveAndShotNoise) {
  const auto [dim_noise, dim_level] = NoiseAndLevel(0.25F);
  const auto [dark_noise, dark_level] = NoiseAndLevel(kLeastLight);
  EXPECT_NEAR(dim_level, 128 * std::pow(0.25, 1 / 2.2), 1);
  EXPECT_NEAR(dark_level, 128 * std::pow(kLeastLight, 1 / 2.2), 1);
  EXPECT_NEAR(dark_noise / dim_noise, 4, 1);  // The root of the ratio of the lights.
}

TEST(Compress, LosesMoreWithALargerStep) {
  const cv::Mat rgb = CloudPicture({67, 45}, 1, 3);
  const auto loss = [&](float step) {
    cv::Mat copy = rgb.clone();
    Compress(copy, step);
    return cv::norm(copy, rgb) / std::sqrt(3.0 * static_cast<double>(rgb.total()));
  };
  EXPECT_EQ(loss(0.01F), 0);
  EXPECT_GT(loss(3), 0.3);
  EXPECT_GT(loss(16), 1.5 * loss(3));
  EXPECT_LT(loss(16), 10);
}

RC_GTEST_PROP(Degrade, TakesAnySizeAndFollowsTheSeed, (std::uint64_t seed)) {
  const cv::Size size(*rc::gen::inRange(1, 70), *rc::gen::inRange(1, 70));
  std::array<cv::Mat, 2> pictures;
  for (cv::Mat& rgb : pictures) {
    rgb = CloudPicture(size, seed, 3);
    Random random(seed);
    Degrade(rgb, random);
    RC_ASSERT(rgb.size() == size && rgb.type() == CV_8UC3);
  }
  RC_ASSERT(cv::norm(pictures[0], pictures[1]) == 0);
}

}  // namespace
}  // namespace beltwatch
