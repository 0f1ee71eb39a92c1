// The template route's classifier by itself. Prints one JSON line for each result.
//   classifier features|wolves BELT_MATERIALS, or classifier simulated

#include <fmt/ranges.h>

#include <opencv2/core.hpp>

#include "beltwatch/dataset/reader.h"
#include "beltwatch/detect/template_model.h"
#include "beltwatch/simulate/simulator.h"
#include "beltwatch/train/object_examples.h"
#include "beltwatch/train/view_cache.h"
#include "cpu_time.h"

namespace beltwatch {
namespace {

using Features = std::vector<FeatureGroup>;
using Pictures = std::span<const LabelledPicture>;

constexpr int kSeeds = 10;
constexpr int kFolds = 5;

struct Materials {
  int classes = 0;
  std::vector<LabelledPicture> train;
  std::vector<LabelledPicture> val;
};

Materials ReadMaterials(const std::string& folder) {
  const Dataset dataset = ReadDataset(folder);
  Materials materials{static_cast<int>(dataset.classes.size())};
  for (const Sample& sample : dataset.samples) {
    (sample.split == Split::kTrain ? materials.train : materials.val)
        .push_back(RenderView(sample, {}, false));
  }
  return materials;
}

// The labelled boxes as they are.
MlpExamples Exact(Pictures pictures, int classes, const Features& features) {
  MlpExamples examples;
  for (const auto& [picture, label] : ListObjects(pictures)) {
    examples.Add(ObjectFeatures(pictures[picture].rgb, label.box, features), label.class_id,
                 classes + 1);
  }
  return examples;
}

double Accuracy(const Mlp& mlp, const MlpExamples& examples) {
  const cv::Mat1f chances = mlp.Predict(examples.inputs);
  double right = 0;
  for (int i = 0; i < chances.rows; ++i) {
    right +=
        examples.targets[i][std::max_element(chances[i], chances[i] + chances.cols) - chances[i]];
  }
  return right / chances.rows;
}

Mlp Trained(const MlpExamples& examples, const MlpOptions& options, Random& random) {
  Mlp mlp = StartMlp(examples, options, random);
  BackPropagate(mlp, examples, options, random);
  return mlp;
}

// Each set of features is the one before and one group more.
void CompareFeatures(const Materials& materials) {
  const Features all = TemplateModel().features;
  Random random(0);
  std::vector<MlpExamples> varied;
  std::vector<MlpExamples> exact;
  const size_t fold_size = materials.train.size() / kFolds;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    const Pictures pictures = Pictures(materials.train).subspan(fold * fold_size, fold_size);
    varied.push_back(
        CollectExamples(pictures, materials.classes, all, kClassifierExamples / kFolds, random));
    exact.push_back(Exact(pictures, materials.classes, all));
  }
  const MlpExamples whole =
      CollectExamples(materials.train, materials.classes, all, kClassifierExamples, random);
  const MlpExamples val = Exact(materials.val, materials.classes, all);
  for (size_t groups = 1; groups <= all.size(); ++groups) {
    const auto cut = [&](const MlpExamples& examples) {
      return MlpExamples{examples.inputs.colRange(0, FeatureCount({all.data(), groups})).clone(),
                         examples.targets};
    };
    const auto without = [&](int left_out) {
      MlpExamples examples;
      for (int fold = 0; fold < kFolds; ++fold) {
        if (fold != left_out) examples.Add(cut(varied[fold]));
      }
      return Trained(examples, {.wolves = std::nullopt}, random);
    };
    double right = 0;
    for (int fold = 0; fold < kFolds; ++fold) {
      right += Accuracy(without(fold), cut(exact[fold])) * exact[fold].size();
    }
    fmt::println(R"({{"last_group": "{}", "features": {}, "cross_validated": {}, "val": {}}})",
                 kFeatureGroupNames[groups - 1], cut(val).inputs.cols,
                 right / static_cast<double>(ListObjects(materials.train).size()),
                 Accuracy(Trained(cut(whole), {}, random), cut(val)));
  }
}

void CompareWolves(const Materials& materials) {
  const Features all = TemplateModel().features;
  Random random(0);
  const MlpExamples examples =
      CollectExamples(materials.train, materials.classes, all, kClassifierExamples, random);
  const MlpExamples val = Exact(materials.val, materials.classes, all);
  Mlp mlp;
  for (const std::optional<WolfRule> rule : {std::optional<WolfRule>(),
                                             {WolfRule::kStandard},
                                             {WolfRule::kImproved},
                                             {WolfRule::kPrinted}}) {
    for (int seed = 0; seed < kSeeds; ++seed) {
      Random seeded(seed);
      const double ms = CpuMs(1, [&] { mlp = StartMlp(examples, {.wolves = rule}, seeded); });
      const double start_train = Accuracy(mlp, examples);
      const double start_val = Accuracy(mlp, val);
      BackPropagate(mlp, examples, {}, seeded);
      fmt::println(
          R"({{"wolves": "{}", "search_s": {}, "start_train": {}, "start_val": {}, "val": {}}})",
          rule ? kWolfRuleNames[static_cast<size_t>(*rule)] : "none", ms / 1000, start_train,
          start_val, Accuracy(mlp, val));
    }
  }
  ClassifierScores scores;
  const double ms = CpuMs(3, [&] {
    for (const LabelledPicture& view : materials.val) scores.Add(mlp, all, view);
  });
  fmt::println(R"({{"ms_an_object": {}}})", ms / val.size());
}

// Each scene is one camera. It is taught with the objects of one stretch of belt, and tested on
// those of a later one, and on as much coal as there is of a class.
void ClassifySimulated() {
  constexpr size_t kTaught = 240;
  constexpr int kClasses = kSimulatedClasses.size();
  const Features all = TemplateModel().features;
  for (const std::uint64_t seed : {11, 12, 13}) {
    Simulator simulator(
        {.seed = seed, .size = {640, 360}, .fps = 1, .seconds = 330, .spacing_m = 1});
    std::vector<LabelledPicture> pictures;
    while (simulator.Next()) {
      pictures.push_back({simulator.picture().clone()});
      for (const Sighting& seen : simulator.sightings())
        pictures.back().labels.push_back(seen.label);
    }
    Random random(seed);
    const Mlp mlp = Trained(CollectExamples(Pictures(pictures).first(kTaught), kClasses, all,
                                            kClassifierExamples, random),
                            {}, random);

    // No object is in view for as long as the gap.
    const std::span later = std::span(pictures).subspan(kTaught + 5);
    const std::vector<ObjectInPicture> objects = ListObjects(later);
    for (size_t coal = 0; coal < objects.size() / kClasses;) {
      const Box box = objects[random.Below(objects.size())].label.box;
      std::vector<Label>& labels = later[random.Below(later.size())].labels;
      if (!ClearOfLabels(box, labels)) continue;
      labels.push_back({kClasses, box});
      ++coal;
    }
    ClassifierScores scores;
    for (const LabelledPicture& view : later) scores.Add(mlp, all, view);
    fmt::println(R"({{"scene": {}, "confusion": {}}})", seed, scores.counts);
  }
}

}  // namespace
}  // namespace beltwatch

int main(int count, char** arguments) {
  using namespace beltwatch;
  cv::setNumThreads(0);
  const std::string part = count > 1 ? arguments[1] : "";
  if (part == "simulated") {
    ClassifySimulated();
  } else if (count == 3) {
    (part == "features" ? CompareFeatures : CompareWolves)(ReadMaterials(arguments[2]));
  } else {
    return 2;
  }
}
