// What each frame difference keeps of a template model's candidates, on a dataset whose val
// pictures are bursts of frames. Prints one JSON line for each difference and least area.
//   screening DATA MODEL

#include <fmt/format.h>

#include <opencv2/core.hpp>

#include "beltwatch/dataset/reader.h"
#include "beltwatch/detect/template_model.h"
#include "beltwatch/enhance/load_enhancer.h"
#include "beltwatch/media/picture.h"
#include "beltwatch/pipeline/context_keeper.h"
#include "beltwatch/train/object_examples.h"

namespace beltwatch {
namespace {

struct ScreenTally {
  ScreeningOptions options;
  double objects = 0;  // Labelled ones that still have a candidate on them.
  double wrong = 0;    // Candidates that are clear of every label.
};

void CompareScreens(const Dataset& dataset, const TemplateModel& model) {
  std::vector<ScreenTally> tallies = {{{FrameDifference::kNone}}};
  for (const float share : {model.screening.min_share, 0.01F, 0.125F}) {
    for (const auto difference :
         {FrameDifference::kNone, FrameDifference::kPlain, FrameDifference::kTravel}) {
      tallies.push_back({{difference, share}});
    }
  }
  const TemplateSearch search(model.templates, model.search);
  const auto enhancer = LoadEnhancer(model.enhancer);
  std::optional<ContextKeeper> keeper;
  std::string burst;
  Seconds time{0};
  for (const Sample& sample : dataset.samples) {
    if (sample.split != Split::kVal) continue;
    const std::string name = sample.picture.filename();
    if (const std::string now = name.substr(0, name.rfind('_')); std::exchange(burst, now) != now) {
      keeper.emplace(CameraSettings(), true);
    }
    Frame frame = ReadPicture(sample.picture);
    frame.time = time += Seconds(1.0 / 15);
    const BeltView view(frame.size(), std::nullopt, model.input);
    const ViewContext context = keeper->Next(frame, view.Render(frame));
    if (context.previous.empty()) continue;
    const std::vector<TemplateCandidate> candidates =
        search.Find(enhancer ? enhancer->Enhance(context.plain) : context.plain);
    for (ScreenTally& tally : tallies) {
      const Screen screen(context, tally.options);
      std::vector<Box> kept;
      for (const TemplateCandidate& one : candidates) {
        if (screen.Passes(one.box)) kept.push_back(view.ImageFromView(one.box));
      }
      for (const Box& box : kept) tally.wrong += ClearOfLabels(box, sample.labels);
      for (const Label& label : sample.labels) {
        tally.objects +=
            std::ranges::any_of(kept, [&](const Box& box) { return Iou(box, label.box) >= 0.5F; });
      }
    }
  }
  for (const auto& [options, objects, wrong] : std::span(tallies).subspan(1)) {
    fmt::println(
        R"({{"difference": "{}", "min_share": {}, "objects": {}, "objects_kept": {}, "wrong_kept": {}}})",
        kFrameDifferenceNames[static_cast<size_t>(options.difference)], options.min_share,
        tallies[0].objects, objects / tallies[0].objects, wrong / tallies[0].wrong);
  }
}

}  // namespace
}  // namespace beltwatch

int main(int count, char** arguments) {
  using namespace beltwatch;
  if (count != 3) return 2;
  cv::setNumThreads(0);
  CompareScreens(ReadDataset(arguments[1]), ReadTemplateModel(arguments[2]));
}
