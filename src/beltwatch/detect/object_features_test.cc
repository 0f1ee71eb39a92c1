#include "beltwatch/detect/object_features.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "beltwatch/detect/box_fit.h"
#include "beltwatch/detect/object_mask.h"
#include "beltwatch/detect/template_model.h"
#include "support/pictures.h"
#include "support/support.h"

namespace beltwatch {
namespace {

const Box kBox = {60, 40, 140, 120};

// A plank along the diagonal of kBox.
cv::Mat PlankOnBelt(const cv::Scalar& colour) {
  cv::Mat view(160, 200, CV_8UC3, cv::Scalar::all(80));
  cv::line(view, {68, 48}, {131, 111}, colour, 16);
  return view;
}

TEST(CutOutObject, FindsABrighterADarkerOrARedderObject) {
  for (const cv::Scalar& colour :
       {cv::Scalar::all(200), cv::Scalar::all(30), cv::Scalar(110, 70, 60)}) {
    const cv::Mat view = PlankOnBelt(colour);
    const ObjectPatch patch = CutOutObject(view, kBox);
    cv::Mat truth;
    cv::inRange(view(patch.source), colour, colour, truth);
    cv::resize(truth, truth, patch.mask.size(), 0, 0, cv::INTER_NEAREST);
    EXPECT_GT(cv::countNonZero(truth & patch.mask), 0.75 * cv::countNonZero(truth | patch.mask));
  }
}

TEST(ObjectFeatures, TextureIsReadOverTheMaskAlone) {
  cv::Mat view = PlankOnBelt(cv::Scalar::all(200));
  for (int y = 0; y < view.rows; y += 2) {
    cv::Mat belt;
    cv::inRange(view.row(y), cv::Scalar::all(80), cv::Scalar::all(80), belt);
    view.row(y).setTo(cv::Scalar::all(40), belt);
  }
  EXPECT_GT(ObjectFeatures(view, kBox, std::array{FeatureGroup::kPaper})[0], 0.95);  // Energy.
}

TEST(ObjectFeatures, APlankIsSlenderAtAnyAngle) {
  const auto slenderness = [](const cv::Mat& view) {
    return std::exp(ObjectFeatures(view, kBox, std::array{FeatureGroup::kShape})[2]);
  };
  cv::Mat view = PlankOnBelt(cv::Scalar::all(200));
  EXPECT_NEAR(slenderness(view), 105.0 / 16, 1.5);
  cv::circle(view, {100, 80}, 40, cv::Scalar::all(200), cv::FILLED);
  EXPECT_LT(slenderness(view), 1.4);
}

RC_GTEST_PROP(ObjectFeatures, AreFiniteForAnyBoxInAnyView, ()) {
  const auto between = [](int least, int most) {
    return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
  };
  const cv::Size size(between(1, 1 << between(0, 8)), between(1, 1 << between(0, 8)));
  const cv::Mat view = CloudPicture(size, 1, 3) * between(0, 1);
  const cv::Point2f corner(
      cv::Point(between(0, 4 * size.width - 1), between(0, 4 * size.height - 1)));
  const cv::Size2f sides(cv::Size(between(1, 4 * size.width), between(1, 4 * size.height)));
  const Box box = Intersection(Box::Of(cv::Rect2f(corner / 4, sides / 4.0F)), Box::Of(size));

  const std::vector<FeatureGroup> groups = TemplateModel().features;
  const std::vector<float> features = ObjectFeatures(view, box, groups);
  RC_ASSERT(std::ssize(features) == FeatureCount(groups));
  RC_ASSERT(cv::checkRange(features));
  RC_ASSERT(cv::checkRange(BoxLayouts(view).Describe({&box, 1})));
}

}  // namespace
}  // namespace beltwatch
