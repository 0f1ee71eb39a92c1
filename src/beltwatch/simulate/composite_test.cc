#include "beltwatch/simulate/composite.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <opencv2/imgproc.hpp>

#include "beltwatch/simulate/composite_paste.h"
#include "beltwatch/simulate/composite_rubber.h"
#include "support/pictures.h"

namespace beltwatch {
namespace {

const BeltCorners kCorners = {{{0.1, 1}, {0.9, 1}, {0.62, 0}, {0.42, 0}}};
const cv::Size kSize(200, 160);
constexpr CompositeClasses kClasses = {2, 0, 1};

cv::Mat3b Flat(int level) { return {kSize, cv::Vec3b::all(static_cast<uchar>(level))}; }

cv::Mat Green(const cv::Mat& rgb) {
  cv::Mat green;
  cv::extractChannel(rgb, green, 1);
  return green;
}

// A bolt lying along the belt, lit from the left.
std::optional<Box> PasteBolt(cv::Mat3b& rgb, float height_m) {
  Random random(3);
  const CompositeStage stage(kCorners, kSize, random);
  shapes::Shape shape = {Sweep({{0, -0.3F, height_m}, {0, 0.3F, height_m}}, RoundSection(0.03F),
                               {.colour = Vec3(1, 1, 1) * (3 * kPasteGroundAlbedo)})};
  const Vec3 lamp(-2, 0, 2);
  return PasteShape(rgb, stage.CameraAt(stage.PlaceAt({100, 100})), shape,
                    {.lamp = {.position = lamp, .aim = -Unit(lamp), .ambient = 0.3F}, .noise = 0},
                    {.must_show = true, .fine = true}, random);
}

TEST(PasteShape, TakesThePicturesLightAndCastsAShadowAwayFromTheLamp) {
  cv::Mat3b dim = Flat(40);
  cv::Mat3b bright = Flat(80);
  const std::optional<Box> box = PasteBolt(dim, 0.03F);
  ASSERT_TRUE(box);
  EXPECT_EQ(PasteBolt(bright, 0.03F), box);
  EXPECT_LE(cv::norm(bright, dim * 2, cv::NORM_INF), 2);

  const cv::Mat row = Green(bright).row(100);
  double darkest = 0;
  double lightest = 0;
  cv::Point shadow;
  cv::Point lit;
  cv::minMaxLoc(row, &darkest, &lightest, &shadow, &lit);
  EXPECT_LT(darkest, 65);
  EXPECT_GT(lightest, 110);
  EXPECT_GT(shadow.x, lit.x);
  EXPECT_NEAR(box->center().x, 100, 3);
}

TEST(PasteShape, LeavesOutWhatCouldNotBeSeen) {
  cv::Mat3b rgb = Flat(80);
  EXPECT_FALSE(PasteBolt(rgb, -0.05F));
  EXPECT_EQ(cv::norm(rgb, Flat(80)), 0);
  cv::Mat3b dark = Flat(3);
  EXPECT_FALSE(PasteBolt(dark, 0.03F));
}

RC_GTEST_PROP(MarkRubber, PassesUnderTheLoad, (std::uint64_t seed)) {
  Random random(seed);
  const CompositeStage stage(kCorners, kSize, random);
  cv::Mat3b rgb = Flat(80);
  MarkRubber(rgb, stage, 0.3F, random);
  std::vector<cv::Point> marked;
  cv::findNonZero(Green(rgb) != 80, marked);
  for (const cv::Point& pixel : marked) RC_ASSERT(std::abs(stage.PlaceAt(pixel).x) > 0.28F);
}

TEST(Composite, LabelsWhatItPastesByTheCallersIdsAndPastesHarmlessThingsToo) {
  std::array<int, 3> counts{};
  int changed_without_label = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Random random(seed);
    cv::Mat rgb = Flat(80);
    std::vector<Label> labels;
    Composite(rgb, labels, kCorners, kClasses, random);
    changed_without_label += static_cast<int>(labels.empty() && cv::norm(rgb, Flat(80)) > 0);
    for (const auto& [class_id, box, crowd] : labels) {
      ++counts.at(class_id);
      ASSERT_EQ(Intersection(box, Box::Of(kSize)), box);
      const cv::Rect inside(cv::Point2f(box.x1, box.y1), cv::Point2f(box.x2, box.y2));
      EXPECT_GT(cv::norm(rgb(inside), Flat(80)(inside), cv::NORM_INF), 8);
    }
  }
  EXPECT_GT(counts[0], counts[1] + counts[2]);  // Iron is what there is least of elsewhere.
  EXPECT_GT(std::min(counts[1], counts[2]), 5);
  EXPECT_GT(changed_without_label, 10);
}

TEST(Composite, KeepsARealObjectOrPaintsOutBothItAndItsLabel) {
  const Label stone = {2, {85, 90, 115, 120}};
  int emptied = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    cv::Mat3b rgb = Flat(60);
    rgb(cv::Rect(90, 95, 20, 20)) = cv::Vec3b(250, 60, 60);
    std::vector<Label> labels = {stone};
    Composite(rgb, labels, kCorners, {}, random);
    const bool shows = rgb(105, 100) == cv::Vec3b(250, 60, 60);
    EXPECT_EQ(labels, shows ? std::vector{stone} : std::vector<Label>()) << seed;
    emptied += static_cast<int>(!shows);
  }
  EXPECT_GT(emptied, 3);
}

RC_GTEST_PROP(Composite, TakesAnyPictureAndLeavesItsMaskBlack, (std::uint64_t seed, bool corners)) {
  const cv::Size size(*rc::gen::inRange(1, 120), *rc::gen::inRange(1, 120));
  cv::Mat rgb = CloudPicture(size, seed, 3);
  rgb.col(size.width / 2) = cv::Scalar::all(0);
  Random random(seed);
  BeltCorners turned = kCorners;
  std::ranges::rotate(turned, turned.begin() + random.Below(4));
  std::vector<Label> labels;
  Composite(rgb, labels, corners ? std::optional(turned) : std::nullopt, kClasses, random);
  RC_ASSERT(cv::norm(rgb.col(size.width / 2)) == 0);
  for (const Label& label : labels) RC_ASSERT(label.box.area() > 0);
}

TEST(FindCompositeClasses, GoesByName) {
  EXPECT_EQ(FindCompositeClasses({"bottle", "Wood", "stone"}),
            (CompositeClasses{2, std::nullopt, 1}));
}

}  // namespace
}  // namespace beltwatch
