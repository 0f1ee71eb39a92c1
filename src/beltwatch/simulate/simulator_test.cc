#include "beltwatch/simulate/simulator.h"

#include <map>
#include <opencv2/imgproc.hpp>
#include <set>

#include "support/support.h"

namespace beltwatch {
namespace {

const cv::Size kSmall = {320, 180};
const std::vector<SimulatedObject> kNoObjects;

cv::Mat NextGrey(Simulator& simulator) {
  EXPECT_TRUE(simulator.Next());
  cv::Mat grey;
  cv::cvtColor(simulator.picture(), grey, cv::COLOR_RGB2GRAY);
  return grey;
}

// The belt from above, as the camera's settings describe it, at 4 mm a pixel and far end last.
cv::Mat Rectify(const cv::Mat& picture, const CameraSettings& camera) {
  const BeltGeometry geometry(camera.belt_corners.value_or(kWholeFrame), picture.size());
  const cv::Size2d size(camera.belt_width_mm.value_or(0) / 4,
                        camera.belt_length_mm.value_or(0) / 4);
  cv::Mat belt;
  cv::warpPerspective(
      picture, belt,
      geometry.image_from_belt() * cv::Matx33d::diag({1 / size.width, 1 / size.height, 1}), size,
      cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  return belt;
}

TEST(Simulator, GivesNumberedFramesAndThenEnds) {
  Simulator simulator({.size = {101, 75}, .fps = 10, .seconds = 0.5});
  std::int64_t count = 0;
  while (const std::optional<Frame> frame = simulator.Next()) {
    EXPECT_EQ(frame->size(), cv::Size(101, 75));
    EXPECT_DOUBLE_EQ(frame->time.count(), static_cast<double>(count) / 10);
    EXPECT_EQ(frame->sequence, count++);
  }
  EXPECT_EQ(count, 5);
  EXPECT_FALSE(simulator.Next());
}

TEST(Simulator, TheSeedDecidesThePicture) {
  const auto first_frame = [](std::uint64_t seed) {
    Simulator simulator({.seed = seed, .size = kSmall});
    return NextGrey(simulator);
  };
  EXPECT_EQ(cv::norm(first_frame(7), first_frame(7)), 0);
  EXPECT_GT(cv::norm(first_frame(7), first_frame(8), cv::NORM_L1) / kSmall.area(), 5);
}

TEST(Simulator, ThePictureMovesByTheTrueTravelInEveryView) {
  const std::vector<std::optional<CameraPose>> poses = {
      std::nullopt, CameraPose{.pitch_deg = 90},
      CameraPose{.yaw_deg = 90, .pitch_deg = 60, .belt_share = 0.7F},
      CameraPose{.yaw_deg = 160, .pitch_deg = 30}};
  std::uint64_t seed = 0;
  for (const auto& pose : poses) {
    for (const double speed : {4.0, -3.0}) {
      Simulator simulator({.seed = ++seed,
                           .size = {640, 360},
                           .speed_m_per_s = speed,
                           .pose = pose,
                           .objects = kNoObjects});
      const cv::Mat before = Rectify(NextGrey(simulator), simulator.camera());
      const cv::Mat after = Rectify(NextGrey(simulator), simulator.camera());
      const cv::Rect patch(before.cols / 2 - 70, before.rows / 3 - 50, 140, 100);
      cv::Mat scores;
      cv::matchTemplate(after, before(patch), scores, cv::TM_CCOEFF_NORMED);
      cv::Point best;
      cv::minMaxLoc(scores, nullptr, nullptr, nullptr, &best);
      EXPECT_NEAR(0.004 * (best.y - patch.y) / simulator.TravelAt(1), 1, 0.06) << seed;
      EXPECT_NEAR(best.x, patch.x, 1) << seed;
      if (!pose) {
        EXPECT_DOUBLE_EQ(simulator.TravelAt(1), speed / 25);
      }
    }
  }
}

TEST(Simulator, OnlyNoiseChangesWhileTheBeltRests) {
  Simulator simulator({.size = kSmall, .fps = 2, .stops = {{1, 0.5}}});
  std::vector<double> changes;
  cv::Mat before = NextGrey(simulator);
  for (int i = 0; i < 4; ++i) {
    const cv::Mat after = NextGrey(simulator);
    changes.push_back(cv::norm(std::exchange(before, after), after, cv::NORM_INF));
  }
  using testing::Gt;
  EXPECT_THAT(changes,
              testing::ElementsAre(Gt(40), Gt(40), testing::AllOf(Gt(0), testing::Lt(25)), Gt(40)));
}

TEST(Simulator, EveryObjectPassesWholeAndIsInTheMiddleAtItsTime) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    Simulator simulator({.seed = seed,
                         .size = kSmall,
                         .fps = 10,
                         .seconds = 8,
                         .speed_m_per_s = seed % 2 == 0 ? 2.5 : -2.5,
                         .stops = {{3, 0.2}}});
    std::map<int, std::map<std::int64_t, Label>> seen;
    while (const std::optional<Frame> frame = simulator.Next()) {
      for (const Sighting& sighting : simulator.sightings()) {
        EXPECT_GT(frame->sequence, 0);
        EXPECT_LT(frame->sequence, simulator.frame_count() - 1);
        if (!sighting.label.crowd) seen[sighting.id][frame->sequence] = sighting.label;
      }
    }
    std::set<int> classes;
    EXPECT_EQ(seen.size(), simulator.objects().size());
    for (const SimulatedObject& object : simulator.objects()) {
      classes.insert(object.class_id);
      EXPECT_GE(seen[object.id].size(), 6U);
      const Label middle = seen[object.id].at(std::llround(object.time_s * 10));
      EXPECT_EQ(middle.class_id, object.class_id);
      EXPECT_NEAR(middle.box.center().y, 90, 30);
    }
    EXPECT_EQ(classes.size(), 3U);
  }
}

TEST(Simulator, BoxesHoldWhatAnObjectChangesAndAgreeWithItsSize) {
  for (const int class_id : {kStone, kIron, kWood}) {
    SCOPED_TRACE(class_id);
    SimulatorOptions options = {.speed_m_per_s = 0,
                                .pose = CameraPose{.pitch_deg = 90, .field_of_view_deg = 30},
                                .objects = kNoObjects};
    Simulator bare(options);
    options.objects = {{{.class_id = class_id, .size_mm = 550, .across = 0, .angle_deg = 90}}};
    Simulator laden(options);
    cv::Mat change;
    cv::absdiff(NextGrey(bare), NextGrey(laden), change);
    ASSERT_EQ(laden.sightings().size(), 1U);
    const Box box = laden.sightings()[0].label.box;

    // The shadow reaches a little further than the object.
    std::vector<cv::Point> changed;
    cv::findNonZero(change > 8, changed);
    Box bounds = Box::Around(changed.at(0), {});
    for (const cv::Point& pixel : changed) bounds = Enclosing(bounds, Box::Around(pixel, {2, 2}));
    EXPECT_GT(Intersection(box, bounds).area(), 0.95 * box.area());
    EXPECT_LT(bounds.width(), 1.3 * box.width());

    const BeltGeometry geometry(laden.camera().belt_corners.value_or(kWholeFrame), options.size);
    const double across =
        geometry.BeltFromImage({box.x2, 270}).x - geometry.BeltFromImage({box.x1, 270}).x;
    EXPECT_NEAR(across * options.belt_width_mm, 550, 100);
  }
}

TEST(Simulator, AWedgedObjectStaysAndThenRidesOn) {
  Simulator simulator({.size = kSmall,
                       .fps = 4,
                       .seconds = 3,
                       .objects = {{{.class_id = kStone, .time_s = 0.5, .wedged_s = 1}}}});
  std::vector<float> rows;
  while (simulator.Next()) {
    rows.push_back(simulator.sightings().empty() ? NAN
                                                 : simulator.sightings()[0].label.box.center().y);
  }
  ASSERT_GT(rows.size(), 7U);
  EXPECT_GT(rows[1], rows[2] + 10);
  for (int frame = 3; frame <= 6; ++frame) EXPECT_NEAR(rows[frame], rows[2], 3);
  EXPECT_LT(rows[7], rows[6] - 10);
}

TEST(Simulator, LightAndExposureShowInThePicture) {
  const auto first_frame = [](double light, double exposure_s) {
    Simulator simulator({.speed_m_per_s = 4, .light = light, .exposure_s = exposure_s});
    return NextGrey(simulator)(cv::Rect(400, 200, 160, 140));
  };
  const auto detail = [](const cv::Mat& grey) {
    return cv::norm(grey.rowRange(0, 137), grey.rowRange(3, 140));
  };
  const cv::Mat plain = first_frame(1, 0.001);
  EXPECT_LT(cv::mean(first_frame(1.0 / 16, 0.001))[0], 0.25 * cv::mean(plain)[0]);
  const cv::Mat blurred = first_frame(1, 0.05);
  EXPECT_LT(detail(blurred), 0.4 * detail(plain));
  EXPECT_NEAR(cv::mean(blurred)[0] / cv::mean(plain)[0], 1, 0.1);
}

TEST(Simulator, AnyAllowedOptionsGiveUsableCornersAndFrames) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const SimulatorOptions options = {
        .seed = seed,
        .size = {64 + random.Below(100), 64 + random.Below(100)},
        .fps = random.LogUniform(1, 240),
        .speed_m_per_s = random.Uniform(-10, 10),
        .pose =
            CameraPose{random.Uniform(-360, 360), random.Uniform(25, 90), random.Uniform(-180, 180),
                       random.Uniform(20, 90), random.Uniform(0.2F, 1)},
        .belt_width_mm = random.Uniform(800, 2400),
        .load = random.Uniform(),
        .exposure_s = random.Uniform(0, 0.05F),
        .scars = true,
        .nuisances = {true, true, true, true, true}};
    Simulator simulator(options);
    EXPECT_EQ(
        ErrorOf([&] { CheckBeltCorners(simulator.camera().belt_corners.value_or(BeltCorners())); }),
        "")
        << seed;
    for (int i = 0; i < 2; ++i) EXPECT_GT(cv::mean(NextGrey(simulator))[0], 10) << seed;
  }
}

}  // namespace
}  // namespace beltwatch
