#include "beltwatch/imaging/belt_view.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <opencv2/imgproc.hpp>

#include "support/support.h"

namespace beltwatch {
namespace {

const BeltCorners kCorners = {{{0.2, 0.9}, {0.7, 0.9}, {0.6, 0.2}, {0.4, 0.2}}};

TEST(InputShape, SpendsItsPixelsInThePicturesProportions) {
  EXPECT_EQ(InputShape().Fit({1920, 1080}), cv::Size(640, 384));
  EXPECT_EQ(InputShape().Fit({640, 640}), cv::Size(480, 480));
  EXPECT_EQ((InputShape{320, 256, false}.Fit({1920, 1080})), cv::Size(320, 256));
}

RC_GTEST_PROP(BeltView, RendersAnyPictureWithinTheBudget, (bool with_corners)) {
  const cv::Size picture(*rc::gen::inRange(1, 700), *rc::gen::inRange(1, 300));
  const BeltView view(picture, with_corners ? std::optional(kCorners) : std::nullopt, {128, 96});
  const cv::Mat rgb = view.Render(Frame::FromRgb(cv::Mat(picture, CV_8UC3, cv::Scalar::all(90))));
  RC_ASSERT(rgb.size() == view.size() && rgb.cols % 32 == 0 && rgb.rows % 32 == 0);
  RC_ASSERT(rgb.cols * rgb.rows <= 128 * 96);
  RC_ASSERT(cv::norm(rgb, cv::NORM_INF) == 90);
}

TEST(BeltView, CropsAndMasksAndMapsBoxesBack) {
  cv::Mat rgb(1000, 2000, CV_8UC3, cv::Scalar::all(100));
  rgb({900, 500, 100, 80}).setTo(cv::Scalar(255, 0, 0));
  const BeltView view(rgb.size(), kCorners, {});
  const cv::Mat seen = view.Render(Frame::FromRgb(rgb));

  EXPECT_LT(view.crop().area(), 0.7 * rgb.size().area());
  EXPECT_EQ(seen.at<cv::Vec3b>(2, 2), cv::Vec3b(0, 0, 0));
  EXPECT_FALSE(view.Shows({2, 2}));
  EXPECT_TRUE(view.Shows(view.ViewFromImage(cv::Point2d(400, 900))));

  cv::Mat red;
  cv::inRange(seen, cv::Scalar(178, 0, 0), cv::Scalar(255, 50, 50), red);
  std::vector<cv::Point> pixels;
  cv::findNonZero(red, pixels);
  const Box found = Box::Of(cv::Rect2f(cv::Rect(pixels.front(), pixels.back() + cv::Point(1, 1))));
  EXPECT_GT(Iou(view.ImageFromView(found), {900, 500, 1000, 580}), 0.9);
}

TEST(BeltView, KeepsALineOnePixelWide) {
  cv::Mat rgb = cv::Mat::zeros(1080, 1920, CV_8UC3);
  rgb.col(900).setTo(cv::Scalar::all(255));
  EXPECT_NEAR(cv::norm(BeltView(rgb.size(), {}, {}).Render(Frame::FromRgb(rgb)), cv::NORM_INF), 85,
              2);
}

}  // namespace
}  // namespace beltwatch
