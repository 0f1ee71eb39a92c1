#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>

#include "beltwatch/cli/augment_options.h"
#include "beltwatch/cli/dataset.h"
#include "beltwatch/cli/dataset_input.h"
#include "beltwatch/core/class_names.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/parallel.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/media/picture.h"
#include "beltwatch/train/restage.h"

namespace beltwatch {
namespace {

struct AugmentArguments {
  DatasetCopyArguments copy;
  AugmentOptions augment;
  int copies = 1;
  std::uint64_t seed = 0;
};

// The sample, scaled to hold about as many pixels as `like`.
LabelledPicture Load(const Sample& sample, cv::Size like) {
  const double scale = std::sqrt(static_cast<double>(like.area()) / sample.size.area());
  const cv::Size size(std::max(cvRound(sample.size.width * scale), 1),
                      std::max(cvRound(sample.size.height * scale), 1));
  LabelledPicture picture{ToRgb(ReadPicture(sample.picture), size), sample.labels,
                          sample.belt_corners};
  for (Label& label : picture.labels)
    label.box = Remap(label.box, Box::Of(sample.size), Box::Of(size));
  return picture;
}

void AugmentDataset(const AugmentArguments& arguments) {
  Dataset dataset = LoadForCopy(arguments.copy);
  // Splitting afterwards would put a picture and its copies on different sides.
  const auto unsplit = [](const Sample& sample) { return sample.split == Split::kNone; };
  if (std::ranges::all_of(dataset.samples, unsplit)) {
    PrintNote(
        "no split is given; splitting 60/20/20 first, so that only training pictures are copied");
    SplitDataset(dataset, {.seed = arguments.seed});
  }
  if (arguments.augment.composite > 0)
    MergeClasses({kSimulatedClasses.begin(), kSimulatedClasses.end()}, dataset.classes);
  const CompositeClasses classes = FindCompositeClasses(dataset.classes);
  DatasetWriter writer(arguments.copy.out, arguments.copy.format, dataset.classes);
  std::vector<Sample> sources;
  for (const Sample& sample : dataset.samples) {
    writer.Add(sample);
    if (sample.split == Split::kTrain || unsplit(sample)) sources.push_back(sample);
  }

  Progress progress;
  std::mutex mutex;
  double done = 0;
  const size_t total = sources.size() * arguments.copies;
  ParallelFor(total, [&](size_t i) {
    const Sample& source = sources[i % sources.size()];
    Random random(arguments.seed, i);
    const auto load = [&](const Sample& sample, Random& chooser) {
      return Restage(Load(sample, source.size), classes, arguments.augment, chooser);
    };
    const auto draw = [&](Random& chooser) {
      return load(sources[chooser.Below(sources.size())], chooser);
    };
    Sample copy{fmt::format("{}_aug{}.jpg", source.picture.stem().string(), i / sources.size() + 1),
                source.size,
                {},
                source.split};
    try {
      auto [rgb, labels, corners] =
          Augment(load(source, random), draw, source.size, arguments.augment, random);
      // YOLO cannot mark a mostly hidden object as such, and it should not be taught as a plain
      // one.
      if (arguments.copy.format == LabelFormat::kYolo)
        std::erase_if(labels, std::mem_fn(&Label::crowd));
      copy.labels = std::move(labels);
      writer.Add(copy, rgb);
      const std::scoped_lock lock(mutex);
      dataset.samples.push_back(std::move(copy));
      progress.Update(++done / static_cast<double>(total), "augmenting");
    } catch (const Error& error) {
      ReportFailure(error.what());
    }
  });
  writer.Finish();
  PrintCopy(dataset, arguments.copy);
}

}  // namespace

void AddDatasetAugmentCommand(CLI::App& dataset) {
  const auto arguments = std::make_shared<AugmentArguments>();
  CLI::App* command = AddCommand(
      dataset, "augment", "Copy a dataset, adding changed copies of its training pictures",
      "beltwatch dataset augment stones masked --gridmask 1 --mosaic 0", arguments->copy.json);
  AddCopyOptions(*command, arguments->copy);
  command->add_option("--copies", arguments->copies, "Changed copies of each picture")
      ->check(Between(1, 100));
  command->add_option("--seed", arguments->seed, "The same seed gives the same pictures");
  AddAugmentOptions(*command, arguments->augment);
  command->callback([arguments] { AugmentDataset(*arguments); });
}

}  // namespace beltwatch
