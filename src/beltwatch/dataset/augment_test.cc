#include "beltwatch/dataset/augment.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "beltwatch/dataset/occlusion.h"
#include "beltwatch/dataset/viewpoint.h"
#include "support/support.h"

namespace beltwatch {
namespace {

// A bright ellipse on a dark ground, with its box.
LabelledPicture Lump(int class_id = 0) {
  LabelledPicture picture{cv::Mat(120, 160, CV_8UC3, cv::Scalar::all(10)),
                          {{class_id, {70, 30, 121, 61}}}};
  cv::ellipse(picture.rgb, {95, 45}, {25, 15}, 0, 0, 360, cv::Scalar::all(255), cv::FILLED);
  return picture;
}

cv::Mat Bright(const cv::Mat& rgb) {
  cv::Mat green;
  cv::extractChannel(rgb, green, 1);
  return green > 128;
}

double KeptShare(const std::function<void(cv::Mat&)>& hide) {
  cv::Mat rgb(400, 400, CV_8UC3, cv::Scalar::all(255));
  rgb.col(0).setTo(0);  // So that the mean colour is not white.
  hide(rgb);
  cv::Mat white;
  cv::inRange(rgb, cv::Scalar::all(255), cv::Scalar::all(255), white);
  return cv::mean(white)[0] / 255;
}

RC_GTEST_PROP(Jitter, BoxesFollowTheirObjects, (std::uint64_t seed)) {
  Random random(seed);
  LabelledPicture target{cv::Mat::zeros(340, 330, CV_8UC3)};
  PlaceJittered(Lump(), {20, 30, 310, 310}, 1, random, target);
  const cv::Mat bright = Bright(target.rgb);
  const cv::Moments moments = cv::moments(bright, true);
  RC_ASSERT(target.labels.size() == 1U);
  const Box box = target.labels[0].box;
  RC_ASSERT(cv::norm(cv::Point2d(moments.m10, moments.m01) / moments.m00 + cv::Point2d(0.5, 0.5) -
                     cv::Point2d(box.center())) < 0.7);
  RC_ASSERT(std::abs(moments.m00 / box.area() - CV_PI / 4) < 0.06);
}

RC_GTEST_PROP(Augment, NoObjectIsLeftWithoutABox, (std::uint64_t seed)) {
  Random random(seed);
  const auto [rgb, labels, corners] = Augment(
      Lump(), [](Random&) { return Lump(); }, {161, 97},
      {.jitter = 0, .mosaic = 0.5F, .cutmix = 0.5F}, random);
  cv::Mat unexplained = Bright(rgb);
  for (const auto& [class_id, box, crowd] : labels) {
    RC_ASSERT(box.area() > 0 && Intersection(box, Box::Of(rgb.size())) == box);
    cv::rectangle(unexplained, cv::Point2f(box.x1 - 1, box.y1 - 1),
                  cv::Point2f(box.x2 + 1, box.y2 + 1), 0, cv::FILLED);
  }
  RC_ASSERT(cv::countNonZero(unexplained) == 0);
}

RC_GTEST_PROP(ChangeViewpoint, TheBoxAndTheCornersFollowTheLump, (std::uint64_t seed)) {
  Random random(seed);
  LabelledPicture lump = Lump();
  lump.belt_corners = kWholeFrame;
  lump.belt_corners->at(0) = {95.5 / 160, 45.5 / 120};
  const auto [rgb, labels, corners] = ChangeViewpoint(lump, random);
  const Box bright = Box::Of(cv::Rect2f(cv::boundingRect(Bright(rgb))));
  RC_PRE(bright.x1 > 0 && bright.y1 > 0 && bright.x2 < 160 && bright.y2 < 120);
  RC_ASSERT(Iou(labels.at(0).box, bright) > 0.85F);
  const cv::Point2d corner(corners->at(0).x * 160, corners->at(0).y * 120);
  RC_ASSERT(cv::norm(corner - cv::Point2d(labels.at(0).box.center())) < 0.01);
}

TEST(JitterColour, KeepsGreyNearGreyAndNoiseAlikeInAllChannels) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    cv::Mat rgb(32, 32, CV_8UC3, cv::Scalar::all(100));
    JitterColour(rgb, 1, random);
    cv::Scalar mean;
    cv::Scalar spread;
    cv::meanStdDev(rgb, mean, spread);
    for (const int channel : {0, 2}) {
      ASSERT_NEAR(mean[channel] / mean[1], 1, 0.2) << seed;
      ASSERT_NEAR(spread[channel], spread[1], 0.7) << seed;
    }
  }
}

TEST(Augment, WithEverythingOffIsTheSamePicture) {
  Random random(1);
  const auto [rgb, labels, corners] = Augment(Lump(), {}, {160, 120}, {0, 0, 0, 0}, random);
  EXPECT_EQ(cv::norm(rgb, Lump().rgb), 0);
  EXPECT_GT(Iou(labels.at(0).box, Lump().labels[0].box), 0.999);
}

TEST(Augment, MosaicTakesFourPicturesAndCutMixOneMore) {
  Random random(1);
  int drawn = 0;
  const auto result =
      Augment(Lump(), [&](Random&) { return Lump(++drawn); }, {400, 400}, {0, 1, 1, 0}, random);
  EXPECT_EQ(drawn, 4);
  EXPECT_EQ(result.labels.back().class_id, 4);
}

TEST(Augment, HidingKeepsBoxesWhole) {
  Random random(1);
  const auto [rgb, labels, corners] =
      Augment(Lump(), {}, {160, 120}, {0, 0, 0, 1, 1, 1, 1}, random);
  EXPECT_LT(cv::countNonZero(Bright(rgb) & Bright(Lump().rgb)),
            cv::countNonZero(Bright(Lump().rgb)));
  EXPECT_GT(Iou(labels.at(0).box, Lump().labels[0].box), 0.999);
}

TEST(CutMix, ShrinksKeepsOrDropsWhatThePatchCovers) {
  const std::vector<Label> labels = {{0, {0, 0, 10, 10}}};
  EXPECT_EQ(LabelsAround(labels, {6, -5, 20, 20}), (std::vector<Label>{{0, {0, 0, 6, 10}}}));
  EXPECT_EQ(LabelsAround(labels, {6, 6, 20, 20}), labels);
  EXPECT_TRUE(LabelsAround(labels, {1, 1, 20, 20}).at(0).crowd);
  EXPECT_TRUE(LabelsAround(labels, {-1, -1, 20, 20}).empty());
}

TEST(GridMask, KeepsTheShareOfEquation15) {
  for (const float r : {0.25F, 0.6F, 0.9F}) {
    EXPECT_NEAR(KeptShare([&](cv::Mat& rgb) { ApplyGridMask(rgb, {40, r, {13, 39}}); }),
                2 * r - r * r, 0.004);
  }
}

TEST(Occlusion, EachHidesAModestShare) {
  for (const auto hide : {RandomErase, Cutout, HideAndSeek}) {
    Random random(1);
    EXPECT_THAT(KeptShare([&](cv::Mat& rgb) { hide(rgb, random); }),
                testing::AllOf(testing::Gt(0.6), testing::Lt(0.99)));
  }
}

TEST(Augment, CopesWithOnePixel) {
  const LabelledPicture dot{cv::Mat(1, 1, CV_8UC3, cv::Scalar::all(9)), {{0, {0, 0, 1, 1}}}};
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    EXPECT_EQ(Augment(
                  dot, [&](Random&) { return LabelledPicture(dot); }, {1, 1}, {1, 1, 1, 1, 1, 1, 1},
                  random)
                  .rgb.total(),
              1);
  }
}

}  // namespace
}  // namespace beltwatch
