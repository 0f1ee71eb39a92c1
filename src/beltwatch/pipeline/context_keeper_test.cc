#include "beltwatch/pipeline/context_keeper.h"

#include "beltwatch/imaging/colour.h"
#include "beltwatch/simulate/simulator.h"
#include "support/support.h"

namespace beltwatch {
namespace {

const cv::Size kView(320, 180);

// The context of a short clip's last frame.
ViewContext LastContext(Simulator& simulator, bool consecutive) {
  ContextKeeper keeper(simulator.camera(), consecutive);
  ViewContext context;
  while (const std::optional<Frame> frame = simulator.Next()) {
    context = keeper.Next(*frame, ToRgb(*frame, kView));
  }
  return context;
}

TEST(ContextKeeper, GivesTheTravelAndTheScaleInTheViewsPixels) {
  Simulator simulator({.size = {640, 360}, .seconds = 0.2, .pose = CameraPose{.pitch_deg = 90}});
  const ViewContext context = LastContext(simulator, true);
  ASSERT_FALSE(context.previous.empty());
  const double mm_per_pixel = 1200 / (0.45 * kView.width);
  EXPECT_NEAR(std::sqrt(context.area_mm2({150, 80, 170, 100})) / 20, mm_per_pixel,
              0.15 * mm_per_pixel);
  const cv::Vec3d moved = context.now_from_before * cv::Vec3d(160, 90, 1);
  EXPECT_NEAR(90 - moved[1] / moved[2], 80 / mm_per_pixel, 2);
  EXPECT_TRUE(context.on_belt({160, 90}));
  EXPECT_FALSE(context.on_belt({5, 90}));
}

TEST(ContextKeeper, ComparesNeitherStillsNorABeltAtRest) {
  Simulator moving({.size = {640, 360}, .seconds = 0.2});
  EXPECT_TRUE(LastContext(moving, false).previous.empty());
  Simulator resting({.size = {640, 360}, .seconds = 0.2, .stops = {{0, 5}}});
  EXPECT_TRUE(LastContext(resting, true).previous.empty());
}

}  // namespace
}  // namespace beltwatch
