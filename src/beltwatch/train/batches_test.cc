#include "beltwatch/train/batches.h"

#include "beltwatch/media/picture.h"
#include "beltwatch/train/schedule.h"
#include "support/random_model.h"
#include "support/support.h"

namespace beltwatch {
namespace {

constexpr size_t kViewBytes = size_t{64} * 64 * 3;

std::vector<Sample> WriteSamples(const ScratchFolder& folder) {
  std::vector<Sample> samples;
  for (int i = 0; i < 6; ++i) {
    samples.push_back({folder / fmt::format("{}.png", i), {32, 32}, {{i, {8, 8, 24, 20}}}});
    WritePicture(samples.back().picture, RandomPicture({32, 32}, i + 1));
  }
  return samples;
}

TEST(BatchMaker, APictureDependsOnItsPositionAloneAndTheCacheKeepsToItsLimit) {
  const ScratchFolder folder;
  const std::vector<Sample> samples = WriteSamples(folder);
  ViewCache roomy({64, 64}, 100 * kViewBytes);
  ViewCache tight({64, 64}, 2 * kViewBytes);
  const Batch all = BatchMaker(samples, roomy, 5, 1).Make(0, {10, {64, 64}});
  const Batch rest = BatchMaker(samples, tight, 5, 3).Make(7, {3, {64, 64}});
  EXPECT_TRUE(std::equal(rest.rgb.rbegin(), rest.rgb.rend(), all.rgb.rbegin()));
  EXPECT_EQ(roomy.bytes(), 6 * kViewBytes);
  EXPECT_EQ(tight.bytes(), 2 * kViewBytes);
}

TEST(BatchMaker, AnEpochHasEverySampleOnce) {
  const ScratchFolder folder;
  const std::vector<Sample> samples = WriteSamples(folder);
  ViewCache views({64, 64}, 0);
  std::vector<int> classes;
  for (const TrainingBox& box :
       BatchMaker(samples, views, 5, 1).Make(6, {6, {64, 64}, {0, 0, 0, 0}}).boxes) {
    classes.push_back(box.class_id);
    EXPECT_NEAR(box.width, 32, 1e-3);
  }
  EXPECT_THAT(classes, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(Schedule, EndsAtWhicheverLimitComesFirstAndSettlesOnWholeViews) {
  const Schedule schedule{.minutes = 2, .epochs = 10};
  EXPECT_EQ(schedule.Progress(100, Seconds(60), 100), 0.5);
  EXPECT_EQ(schedule.Progress(1000, Seconds(60), 100), 1);
  EXPECT_EQ(schedule.ShapeAt(0.5, {}).window, cv::Size(320, 320));
  EXPECT_EQ(schedule.ShapeAt(0.95, {}).window, cv::Size(480, 480));
  EXPECT_EQ(schedule.ShapeAt(0.95, {}).augment.mosaic, 0);
  EXPECT_LT(schedule.StepAt(0).learning_rate, schedule.StepAt(0.1).learning_rate);
  EXPECT_GT(schedule.StepAt(0.1).learning_rate, schedule.StepAt(0.9).learning_rate);
}

}  // namespace
}  // namespace beltwatch
