#include "beltwatch/train/train_box_fit.h"

#include <algorithm>

#include "beltwatch/core/parallel.h"
#include "beltwatch/detect/box_fit.h"

namespace beltwatch {
namespace {

constexpr size_t kMatchesTaught = 40;  // From each view, as are the rest.
constexpr size_t kLooseBoxes = 36;
constexpr size_t kLeastViews = 8;  // Taken even when time is up.

// A box fits not at all up to an IoU of 0.35, and fully from 0.85.
MlpExamples Judged(const BoxLayouts& layouts, std::vector<Box> boxes,
                   std::span<const Label> labels) {
  std::erase_if(boxes, [&](const Box& box) {
    return std::ranges::any_of(
        labels, [&](const Label& label) { return label.crowd && Iou(box, label.box) > 0.3F; });
  });
  MlpExamples examples{layouts.Describe(boxes), cv::Mat1f(static_cast<int>(boxes.size()), 2)};
  for (int i = 0; i < examples.size(); ++i) {
    float iou = 0;
    for (const Label& label : labels) iou = std::max(iou, Iou(boxes[i], label.box));
    examples.targets(i, 0) = std::clamp((iou - 0.35F) / 0.5F, 0.0F, 1.0F);
    examples.targets(i, 1) = 1 - examples.targets(i, 0);
  }
  return examples;
}

std::vector<Box> FirstLessons(const LabelledPicture& view, std::vector<Detection> matches,
                              Random& random) {
  random.Shuffle(matches);
  matches.resize(std::min(matches.size(), kMatchesTaught));
  std::vector<Box> boxes(matches.size());
  std::ranges::transform(matches, boxes.begin(), &Detection::box);
  for (size_t i = 0; i < kLooseBoxes && !view.labels.empty(); ++i) {
    boxes.push_back(JitterBox(view.labels[random.Below(view.labels.size())].box,
                              random.Uniform(0.02F, 0.3F), view.rgb.size(), random));
  }
  return boxes;
}

}  // namespace

Mlp TrainBoxFit(std::span<const LabelledPicture> views, const TemplateSearch& search,
                const std::optional<Mlp>& start, const std::function<bool(double)>& stop,
                Random& random, int threads) {
  MlpExamples examples;
  const auto add_from_each_view = [&](double due, const std::function<MlpExamples(size_t)>& from) {
    std::vector<MlpExamples> parts(views.size());
    const auto take = [&](size_t i) {
      if (i < kLeastViews || !stop(due)) parts[i] = from(i);
    };
    ParallelFor(views.size(), take, threads);
    for (const MlpExamples& part : parts) examples.Add(part);
  };

  std::vector<std::vector<Detection>> matches(views.size());
  const std::uint64_t seed = random.Next();
  add_from_each_view(0.4, [&](size_t i) {
    for (const TemplateCandidate& match : search.Find(views[i].rgb)) {
      matches[i].push_back({0, match.score, match.box});
    }
    Random own(seed, i);
    return Judged(BoxLayouts(views[i].rgb), FirstLessons(views[i], matches[i], own),
                  views[i].labels);
  });
  // With thousands of weights, the wolves would take minutes and help no more than a random start.
  MlpOptions options{.hidden = 32,
                     .activation = MlpActivation::kRelu,
                     .wolves = std::nullopt,
                     .steps = 200 + 5 * static_cast<int>(views.size()),
                     .weight_decay = 0.2F,
                     .input_noise = 0.5F,
                     .stop = [&] { return stop(0.5); }};
  Mlp fit = start ? *start : StartMlp(examples, options, random);
  BackPropagate(fit, examples, options, random);

  add_from_each_view(0.8, [&](size_t i) {
    const BoxLayouts layouts(views[i].rgb);
    std::vector<Box> boxes;
    for (const Detection& fitted : FitBoxes(fit, layouts, matches[i])) boxes.push_back(fitted.box);
    return Judged(layouts, boxes, views[i].labels);
  });
  options.steps *= 3;
  options.stop = [&] { return stop(1); };
  BackPropagate(fit, examples, options, random);
  return fit;
}

}  // namespace beltwatch
