#include "beltwatch/dataset/writer.h"

#include <rapidcheck.h>

#include <map>

#include "beltwatch/core/parallel.h"
#include "beltwatch/core/random.h"
#include "beltwatch/dataset/reader.h"
#include "support/support.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr std::array kFormats = {LabelFormat::kYolo, LabelFormat::kVoc, LabelFormat::kCoco};

cv::Mat Grey(cv::Size size) { return {size, CV_8UC3, cv::Scalar::all(90)}; }

Dataset RandomDataset(Random& random) {
  Dataset dataset{{"stone", "煤矸石", "a<b>&\"c\"", "no", "7", "wet wood", "#1: [x]", "null"}};
  random.Shuffle(dataset.classes);
  dataset.classes.resize(1 + random.Below(dataset.classes.size()));
  std::vector<std::string> names = {"a.png",    "a_1.png",   "a_1_2.jpg", "a_2.PNG",  "b (2).jpg",
                                    "皮带.png", "c.jpg.png", "v1.2.png",  "train.png"};
  random.Shuffle(names);
  names.resize(1 + random.Below(names.size()));
  const std::array<std::optional<BeltCorners>, 3> corners = {
      std::nullopt, kWholeFrame, BeltCorners{{{-0.06, 1}, {0.58, 1}, {0.72, 0}, {0.545, 0}}}};
  const int splits = 1 + random.Below(4);
  for (const std::string& name : names) {
    Sample sample{name, {8 + random.Below(90), 8 + random.Below(90)}};
    sample.split = static_cast<Split>(random.Below(splits));
    sample.belt_corners = corners[random.Below(corners.size())];
    const cv::Size2f size = sample.size;
    for (int count = random.Below(4); count > 0; --count) {
      const float x = random.Uniform(0, size.width - 2);
      const float y = random.Chance(0.3F) ? 0 : random.Uniform(0, size.height - 2);
      const float right = random.Chance(0.3F) ? size.width : random.Uniform(x + 1, size.width);
      sample.labels.push_back({static_cast<int>(random.Below(dataset.classes.size())),
                               {x, y, right, random.Uniform(y + 1, size.height)},
                               random.Chance(0.2F)});
    }
    dataset.samples.push_back(sample);
  }
  return dataset;
}

void AssertSame(const Dataset& read, const Dataset& truth, bool keeps_crowds) {
  for (const Problem& problem : read.problems) RC_FAIL(Describe(problem));
  RC_ASSERT(read.classes == truth.classes);
  RC_ASSERT(read.samples.size() == truth.samples.size());
  std::map<fs::path, Sample> by_name;
  for (const Sample& sample : read.samples) by_name[sample.picture.filename()] = sample;
  for (const Sample& want : truth.samples) {
    const Sample& got = by_name.at(want.picture);
    const bool same =
        got.size == want.size && got.split == want.split && got.belt_corners == want.belt_corners;
    RC_ASSERT(same);
    RC_ASSERT(got.labels.size() == want.labels.size());
    for (size_t i = 0; i < want.labels.size(); ++i) {
      RC_ASSERT(got.labels[i].class_id == want.labels[i].class_id);
      RC_ASSERT(got.labels[i].crowd == (want.labels[i].crowd && keeps_crowds));
      RC_ASSERT(Iou(got.labels[i].box, want.labels[i].box) > 0.999F);
    }
  }
}

TEST(DatasetWriter, AnyChainOfConversionsKeepsTheDataset) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    const Dataset truth = RandomDataset(random);
    const ScratchFolder scratch;
    Dataset read;
    bool keeps_crowds = true;
    for (int step = 0; step < 3; ++step) {
      const LabelFormat format = kFormats[random.Below(kFormats.size())];
      const fs::path folder = scratch / std::to_string(step);
      if (step == 0) {
        DatasetWriter writer(folder, format, truth.classes);
        for (const Sample& sample : truth.samples) writer.Add(sample, Grey(sample.size));
        writer.Finish();
      } else {
        WriteDataset(read, folder, format);
      }
      read = ReadDataset(folder);
      keeps_crowds &= format != LabelFormat::kYolo;
      AssertSame(read, truth, keeps_crowds);
    }
  }));
}

TEST(DatasetWriter, KeepsNamesakesApartAcrossThreads) {
  const std::array names = {"a.png", "A.jpg", "a-2.png", "classes.png"};
  for (const LabelFormat format : kFormats) {
    const ScratchFolder scratch;
    DatasetWriter writer(scratch.path(), format, {"stone"});
    ParallelFor(
        24,
        [&](size_t i) {
          const cv::Size size(10 + static_cast<int>(i), 10);
          writer.Add({names[i % names.size()], size, {{0, Box::Of(size)}}}, Grey(size));
        },
        4);
    writer.Finish();
    const Dataset read = ReadDataset(scratch.path());
    EXPECT_EQ(read.samples.size(), 24);
    EXPECT_TRUE(read.problems.empty());
    for (const Sample& sample : read.samples) {
      ASSERT_EQ(sample.labels.size(), 1);
      EXPECT_GT(Iou(sample.labels[0].box, Box::Of(sample.size)), 0.999);
    }
  }
}

TEST(DatasetWriter, LeavesNothingUnlessFinished) {
  const ScratchFolder scratch;
  {
    DatasetWriter writer(scratch / "out", LabelFormat::kYolo, {"stone"});
    writer.Add({"a.png"}, Grey({8, 8}));
    EXPECT_THAT(ErrorOf([&] { writer.Add({scratch / "gone.png"}); }), HasSubstr("gone.png"));
  }
  EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST(DatasetWriter, RefusesAFolderInUse) {
  const ScratchFolder scratch;
  scratch.Write("notes.txt", "mine");
  EXPECT_THAT(ErrorOf([&] { DatasetWriter(scratch.path(), LabelFormat::kVoc, {}); }),
              HasSubstr("already exists"));
}

}  // namespace
}  // namespace beltwatch
