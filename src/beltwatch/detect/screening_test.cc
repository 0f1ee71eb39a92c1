#include "beltwatch/detect/screening.h"

#include "support/pictures.h"
#include "support/support.h"

namespace beltwatch {
namespace {

const Box kOnBelt = {120, 80, 200, 160};  // A twelfth of the view.
const Box kOnWall = {10, 80, 70, 160};
constexpr int kTravel = 24;

// A belt that runs down the view, with a wall to its left.
cv::Mat BeltAt(int travel) {
  cv::Mat view = CloudPicture({320, 240}, 1, 3);
  CloudPicture({220, 300}, 2, 3)
      .rowRange(50 - travel, 290 - travel)
      .copyTo(view.colRange(100, 320));
  return view;
}

ViewContext Moving() { return {BeltAt(kTravel), BeltAt(0), {1, 0, 0, 0, 1, kTravel, 0, 0, 1}}; }

TEST(Screen, AStillGoesByAreaAlone) {
  const ViewContext still{BeltAt(0)};
  EXPECT_TRUE(Screen(still, {.min_share = 0.08F}).Passes(kOnBelt));
  EXPECT_FALSE(Screen(still, {.min_share = 0.125F}).Passes(kOnBelt));
  EXPECT_TRUE(Screen(still, {.min_share = 0.01F}).Passes(kOnWall));
}

TEST(Screen, ThePlainDifferenceDropsTheScenery) {
  const ViewContext context = Moving();
  EXPECT_GT(Screen(context, {}).ChangedShare(kOnBelt), 0.9);
  EXPECT_FALSE(Screen(context, {}).Passes(kOnWall));
  EXPECT_TRUE(Screen(context, {FrameDifference::kNone}).Passes(kOnWall));
}

TEST(Screen, TakingOutTheTravelDropsWhatLiesFlat) {
  const ViewContext context = Moving();
  EXPECT_FALSE(Screen(context, {FrameDifference::kTravel}).Passes(kOnBelt));
  EXPECT_FALSE(Screen(context, {FrameDifference::kTravel}).Passes(kOnWall));
  // The top of a tall object seems to outrun the belt.
  cv::circle(context.previous, {160, 120 - 2 * kTravel}, 36, cv::Scalar::all(250), cv::FILLED);
  cv::circle(context.plain, {160, 120}, 36, cv::Scalar::all(250), cv::FILLED);
  EXPECT_TRUE(Screen(context, {FrameDifference::kTravel, 0.01F}).Passes(kOnBelt));
}

TEST(Screen, AWedgedObjectPassesThePlainDifference) {
  const ViewContext context = Moving();
  for (const cv::Mat& view : {context.plain, context.previous}) {
    cv::circle(view, kOnBelt.center(), 40, cv::Scalar::all(250), cv::FILLED);
  }
  EXPECT_TRUE(Screen(context, {.min_share = 0.02F}).Passes(kOnBelt));
}

TEST(Screen, ABeltThatHardlyMovesHidesNothing) {
  const ViewContext context{BeltAt(0), BeltAt(0), {1, 0, 0, 0, 1, 0.5, 0, 0, 1}};
  EXPECT_EQ(Screen(context, {}).ChangedShare(kOnBelt), 1);
}

TEST(Screen, MillimetresCountWhereTheScaleIsKnown) {
  ViewContext context{BeltAt(0)};
  EXPECT_TRUE(Screen(context, {.min_size_mm = 250}).Passes(kOnBelt));
  context.area_mm2 = [](const Box& box) { return 9.0 * box.area(); };
  EXPECT_FALSE(Screen(context, {.min_size_mm = 250}).Passes(kOnBelt));
  EXPECT_TRUE(Screen(context, {.min_size_mm = 230}).Passes(kOnBelt));
}

}  // namespace
}  // namespace beltwatch
