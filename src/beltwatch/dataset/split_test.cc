#include "beltwatch/dataset/split.h"

#include <rapidcheck.h>

#include <opencv2/imgproc.hpp>

#include "beltwatch/core/random.h"
#include "beltwatch/dataset/duplicates.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/media/picture.h"
#include "support/support.h"

namespace beltwatch {
namespace {

using testing::ElementsAre;

// Samples whose pictures do not exist, so that only their names count.
Dataset Named(const std::vector<std::pair<std::string, int>>& patterns) {
  Dataset dataset;
  for (const auto& [pattern, count] : patterns) {
    for (int i = 1; i <= count; ++i)
      dataset.samples.push_back({fmt::format(fmt::runtime(pattern), i)});
  }
  return dataset;
}

std::vector<int> Counts(const Dataset& dataset) {
  std::vector<int> counts(3);
  for (const Sample& sample : dataset.samples) ++counts.at(static_cast<int>(sample.split) - 1);
  return counts;
}

int Changes(const Dataset& dataset) {
  int changes = 0;
  for (size_t i = 1; i < dataset.samples.size(); ++i) {
    if (dataset.samples[i].split != dataset.samples[i - 1].split) ++changes;
  }
  return changes;
}

cv::Mat Scene(int seed, cv::Size size = {96, 64}) {
  cv::Mat coarse(12, 16, CV_8UC3);
  cv::RNG(seed + 1).fill(coarse, cv::RNG::UNIFORM, 0, 200);
  cv::Mat scene;
  cv::resize(coarse, scene, size, 0, 0, cv::INTER_CUBIC);
  return scene;
}

Sample Save(const std::filesystem::path& path, const cv::Mat& rgb) {
  WritePicture(path, rgb);
  return {path, rgb.size()};
}

TEST(Split, KeepsEveryKindOfRecordingWhole) {
  EXPECT_TRUE(rc::check([] {
    const std::string form = *rc::gen::element<std::string>(
        "d/cam_{}_{{}}.jpg", "d/pass{}/{{}}.jpg", "d/images/day {}/{{}}s.jpg",
        "d/take{} ({{}}).jpg", "d/clip{}_mp4-{{0}}_jpg.rf.{{0}}f.jpg");
    std::vector<std::pair<std::string, int>> patterns;
    for (int i = *rc::gen::inRange(3, 12); i > 0; --i) {
      patterns.emplace_back(fmt::format(fmt::runtime(form), i), *rc::gen::inRange(5, 15));
    }
    Dataset dataset = Named(patterns);
    RC_ASSERT(
        !AssignSplits(dataset, {.seed = *rc::gen::arbitrary<std::uint64_t>()}).cut_recordings);
    size_t first = 0;
    for (const auto& [pattern, count] : patterns) {
      for (int i = 0; i < count; ++i) {
        const bool together = dataset.samples[first + i].split == dataset.samples[first].split;
        RC_ASSERT(together);
      }
      first += count;
    }
    RC_ASSERT(std::ranges::min(Counts(dataset)) > 0);
  }));
}

TEST(Split, CutsASingleRecordingIntoBlocks) {
  Dataset dataset = Named({{"img{:03}.jpg", 50}});
  EXPECT_TRUE(AssignSplits(dataset).cut_recordings);
  EXPECT_THAT(Counts(dataset), ElementsAre(30, 10, 10));
  EXPECT_LE(Changes(dataset), 4);
}

TEST(Split, AlwaysFillsTrainAndVal) {
  for (int count = 2; count < 30; ++count) {
    for (const char* pattern : {"{}.jpg", "{}x.jpg", "one_jpg.rf.{}.jpg"}) {
      Dataset dataset = Named({{pattern, count}});
      AssignSplits(dataset);
      EXPECT_GE(Counts(dataset)[0], Counts(dataset)[1]) << count << pattern;
      EXPECT_GE(Counts(dataset)[1], 1) << count << pattern;
    }
  }
}

TEST(Split, DoesNotValidateOnAStrayPictureAlone) {
  Dataset dataset = Named({{"belt_{}.jpg", 200}, {"stray.jpg", 1}});
  AssignSplits(dataset);
  EXPECT_NEAR(Counts(dataset)[1], 40, 5);
}

TEST(Split, FollowsSharesAndSeed) {
  const auto splits = [](std::uint64_t seed) {
    Dataset dataset = Named({{"{}x.jpg", 40}});
    AssignSplits(dataset, {{3, 1, 0}, seed});
    EXPECT_THAT(Counts(dataset), ElementsAre(30, 10, 0));
    std::vector<Split> result;
    result.reserve(dataset.samples.size());
    for (const Sample& sample : dataset.samples) result.push_back(sample.split);
    return result;
  };
  EXPECT_EQ(splits(1), splits(1));
  EXPECT_NE(splits(1), splits(2));
  Dataset dataset;
  EXPECT_THAT(ErrorOf([&] { AssignSplits(dataset, {{1, 0, 1}}); }), testing::HasSubstr("above 0"));
}

TEST(Split, KeepsNearDuplicatesTogether) {
  const ScratchFolder scratch;
  Dataset dataset;
  for (int i = 0; i < 15; ++i) {
    dataset.samples.push_back(Save(scratch / fmt::format("{}a.png", i), Scene(i)));
    dataset.samples.push_back(Save(scratch / fmt::format("copy{}b.jpg", i), Scene(i, {192, 128})));
  }
  EXPECT_EQ(AssignSplits(dataset).groups, 15);
  for (size_t i = 0; i < 30; i += 2)
    EXPECT_EQ(dataset.samples[i].split, dataset.samples[i + 1].split);
  EXPECT_THAT(Counts(dataset), ElementsAre(18, 6, 6));
}

TEST(NearDuplicates, AreCopiesButNotOtherFramesOfTheCamera) {
  const ScratchFolder scratch;
  const cv::Mat scene = Scene(0, {1280, 720});
  cv::Mat small;
  cv::resize(scene, small, {931, 523}, 0, 0, cv::INTER_AREA);
  cv::Mat with_stone = scene.clone();
  cv::circle(with_stone, {620, 370}, 20, cv::Scalar::all(250), cv::FILLED);
  const cv::Mat black(64, 64, CV_8UC3, cv::Scalar::all(0));
  Groups groups = FindNearDuplicates(
      TakeFingerprints({Save(scratch / "a.jpg", scene), Save(scratch / "b.jpg", small),
                        Save(scratch / "c.png", scene * 1.1), Save(scratch / "d.jpg", with_stone),
                        Save(scratch / "e.png", black), Save(scratch / "f.png", black)}));
  std::vector<size_t> found(6);
  for (size_t i = 0; i < found.size(); ++i) found[i] = groups.Find(i);
  EXPECT_THAT(found, ElementsAre(0, 0, 0, 3, 4, 5));
}

TEST(NearDuplicates, AreFoundAmongThousandsFromOneCamera) {
  constexpr size_t kPairs = 2000;
  Random random(1);
  std::vector<Fingerprint> prints(2 * kPairs, {.flat = false});
  for (size_t i = 0; i < kPairs; ++i) {
    for (size_t cell = 0; cell < prints[i].cells.size(); ++cell) {
      const size_t value = 50 + cell % 100 + (cell > 700 ? random.Below(40) : 0);
      prints[i].cells[cell] = static_cast<std::uint8_t>(value);
      prints[kPairs + i].cells[cell] = static_cast<std::uint8_t>(value + random.Below(3));
    }
  }
  Groups groups = FindNearDuplicates(prints);
  for (size_t i = 0; i < kPairs; ++i) ASSERT_EQ(groups.Find(kPairs + i), i);
}

TEST(NearDuplicates, OfRealFramesSurviveResizingAndCompression) {
  const std::filesystem::path folder = SharedPath("data/belt-stones/images/val");
  SKIP_WITHOUT(folder);
  const ScratchFolder scratch;
  const std::vector<std::filesystem::path> files = ListPictures(folder);
  std::vector<Sample> samples;
  for (size_t i = 0; i < files.size(); i += 10) {
    cv::Mat copy;
    const int side = 200 + static_cast<int>(i);
    cv::resize(ToRgb(ReadPicture(files[i])), copy, {side, side}, 0, 0, cv::INTER_AREA);
    samples.push_back({files[i], {640, 640}});
    samples.push_back({scratch.Write(files[i].filename(), EncodeJpeg(copy, 60)), copy.size()});
  }
  Groups groups = FindNearDuplicates(TakeFingerprints(samples));
  for (size_t i = 0; i < samples.size(); i += 2)
    EXPECT_EQ(groups.Find(i + 1), i) << samples[i + 1].size;
}

}  // namespace
}  // namespace beltwatch
