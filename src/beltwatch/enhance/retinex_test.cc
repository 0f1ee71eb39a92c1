#include "beltwatch/enhance/retinex.h"

#include "beltwatch/enhance/test_retinex.h"
#include "support/pictures.h"
#include "support/support.h"
// RapidCheck's macros need GoogleTest's.
#include <rapidcheck/gtest.h>

namespace beltwatch {
namespace {

constexpr std::array kNames = {"ssr", "msr", "msrcr", "adaptive-msr"};

RetinexEnhancer Named(const char* name) { return RetinexEnhancer(RetinexNamed(name).value()); }

// Dim and reddish, with one lamp.
cv::Mat DarkScene(cv::Size size, int seed) {
  cv::Mat scene;
  cv::multiply(CloudPicture(size, seed, 3), cv::Scalar(0.3, 0.15, 0.1), scene);
  cv::circle(scene, {size.width / 3, size.height / 4}, size.height / 12, cv::Scalar::all(255), -1);
  return scene;
}

TEST(Retinex, EveryVariantIsWithin40DbOfItsFormula) {
  const cv::Mat scene = DarkScene({203, 141}, 1);
  for (const char* name : kNames) {
    const RetinexEnhancer enhancer = Named(name);
    EXPECT_GT(cv::PSNR(enhancer.Enhance(scene), PlainRetinex(scene, enhancer.options())), 40)
        << name;
  }
}

RC_GTEST_PROP(Retinex, AnySizeAndSigmaIsWithin40DbOfTheFormula, ()) {
  const cv::Size size(*rc::gen::inRange(1, 250), *rc::gen::inRange(1, 130));
  const RetinexOptions options{RetinexVariant::kSsr,
                               {static_cast<float>(*rc::gen::inRange(4, 60))}};
  // Part of a larger picture, so that rows have gaps between them.
  const cv::Mat scene = DarkScene(size + cv::Size(3, 3), size.area())(cv::Rect({1, 2}, size));
  RC_ASSERT(cv::PSNR(RetinexEnhancer(options).Enhance(scene), PlainRetinex(scene, options)) > 40);
}

TEST(Retinex, TemperatureRunsFromOneScaleToEqualWeights) {
  const cv::Mat scene = DarkScene({160, 120}, 2);
  const auto at = [&](float temperature) {
    return RetinexEnhancer({.temperature = temperature}).Enhance(scene);
  };
  const cv::Mat reds_scale = RetinexEnhancer({RetinexVariant::kSsr, {15}}).Enhance(scene);
  const cv::Mat equal = Named("msr").Enhance(scene);
  EXPECT_LE(cv::norm(at(1e-3F), reds_scale, cv::NORM_INF), 1);
  EXPECT_LE(cv::norm(at(1e6F), equal, cv::NORM_INF), 1);
  EXPECT_GT(cv::norm(reds_scale, equal, cv::NORM_INF), 20);
}

TEST(Retinex, FlatPicturesStayFlatAndInOrder) {
  for (const char* name : kNames) {
    for (const cv::Size size : {cv::Size(1, 1), {1, 300}, {301, 2}, {67, 45}}) {
      for (const auto& [grey, expected] : {std::pair(0, 0), {12, 125}, {200, 200}, {255, 255}}) {
        const cv::Mat out = Named(name).Enhance({size, CV_8UC3, cv::Scalar::all(grey)});
        EXPECT_EQ(cv::norm(out, cv::Mat(size, CV_8UC3, cv::Scalar::all(expected))), 0)
            << name << size << grey;
      }
    }
  }
}

TEST(Retinex, ColourRestorationKeepsTheHueThatMsrGreys) {
  const cv::Mat brown(40, 40, CV_8UC3, cv::Scalar(90, 50, 25));
  const cv::Scalar plain = cv::mean(Named("msr").Enhance(brown));
  const cv::Scalar restored = cv::mean(Named("msrcr").Enhance(brown));
  EXPECT_LT(plain[0] - plain[2], 10);
  EXPECT_GT(restored[0] - restored[1], 20);
  EXPECT_GT(restored[1] - restored[2], 20);
}

TEST(Retinex, NeitherAGlintNorAWaveringLampMakesVideoFlicker) {
  const cv::Mat scene = DarkScene({320, 200}, 3);
  cv::Mat glinting = scene.clone();
  glinting({300, 180, 4, 4}) = cv::Scalar::all(255);
  const cv::Rect far_away(0, 0, 200, 200);
  for (const char* name : kNames) {
    const RetinexEnhancer enhancer = Named(name);
    const cv::Mat steady = enhancer.Enhance(scene);
    EXPECT_LE(cv::norm(enhancer.Enhance(glinting)(far_away), steady(far_away), cv::NORM_INF), 1);
    EXPECT_NEAR(cv::mean(enhancer.Enhance(scene * 0.9))[1], cv::mean(steady)[1], 2) << name;
  }
}

TEST(Retinex, DenoisingBringsANoisyPictureNearerTheCleanOne) {
  const cv::Mat clean = DarkScene({160, 120}, 4);
  cv::Mat noise(clean.size(), CV_16SC3);
  cv::RNG(5).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(4));
  cv::Mat noisy;
  cv::add(clean, noise, noisy, cv::noArray(), CV_8U);
  const cv::Mat wanted = RetinexEnhancer().Enhance(clean);
  EXPECT_GT(cv::PSNR(RetinexEnhancer({.denoise = true}).Enhance(noisy), wanted),
            cv::PSNR(RetinexEnhancer().Enhance(noisy), wanted) + 3);
}

TEST(Retinex, RefusesBadOptionsWithTheCause) {
  const auto refusal = [](const RetinexOptions& options) {
    return ErrorOf([&] { RetinexEnhancer{options}; });
  };
  using testing::HasSubstr;
  EXPECT_THAT(refusal({RetinexVariant::kSsr, {15, 80}}), HasSubstr("one sigma, not 2"));
  EXPECT_THAT(refusal({.sigmas = {15}}), HasSubstr("three sigmas"));
  EXPECT_THAT(refusal({RetinexVariant::kMsr, std::vector<float>(9, 15)}), HasSubstr("at most 8"));
  EXPECT_THAT(refusal({.sigmas = {15, NAN, 80}}), HasSubstr("sigma is nan"));
  EXPECT_THAT(refusal({.temperature = 0}), HasSubstr("temperature is 0"));
  EXPECT_FALSE(RetinexNamed("live"));
}

}  // namespace
}  // namespace beltwatch
