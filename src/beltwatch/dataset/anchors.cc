#include "beltwatch/dataset/anchors.h"

#include <algorithm>
#include <cmath>

#include "beltwatch/core/error.h"
#include "beltwatch/core/random.h"

namespace beltwatch {
namespace {

constexpr int kMaxRounds = 100;

size_t Nearest(Anchor shape, std::span<const Anchor> anchors) {
  const auto fit = [&](Anchor anchor) { return ShapeIou(shape, anchor); };
  return std::ranges::max_element(anchors, {}, fit) - anchors.begin();
}

float BestIou(Anchor shape, std::span<const Anchor> anchors) {
  return ShapeIou(shape, anchors[Nearest(shape, anchors)]);
}

Anchor DrawFarFrom(std::span<const Anchor> shapes, std::span<const Anchor> anchors,
                   Random& random) {
  std::vector<double> running_odds;
  double total = 0;
  for (const Anchor& shape : shapes) {
    total += std::pow(1.0 - BestIou(shape, anchors), 2);
    running_odds.push_back(total);
  }
  return shapes[std::ranges::lower_bound(running_odds, total * random.Uniform()) -
                running_odds.begin()];
}

// Moves each anchor to the mean of its shapes. The mean is of logarithms, as IoU goes by ratios.
std::vector<Anchor> Recentre(std::span<const Anchor> shapes, std::vector<Anchor> anchors) {
  std::vector<cv::Vec3d> sums(anchors.size());
  for (const Anchor& shape : shapes) {
    sums[Nearest(shape, anchors)] += cv::Vec3d(std::log(shape.width), std::log(shape.height), 1);
  }
  for (size_t i = 0; i < anchors.size(); ++i) {
    if (sums[i][2] == 0) continue;
    anchors[i] = {static_cast<float>(std::exp(sums[i][0] / sums[i][2])),
                  static_cast<float>(std::exp(sums[i][1] / sums[i][2]))};
  }
  return anchors;
}

}  // namespace

std::vector<Anchor> BoxShapes(std::span<const Sample> samples, const InputShape& input) {
  std::vector<Anchor> shapes;
  for (const Sample& sample : samples) {
    const BeltView view(sample.size, std::nullopt, input);
    for (const Label& label : sample.labels) {
      const Box box = view.ViewFromImage(label.box);
      if (!label.crowd)
        shapes.push_back({std::max(box.width(), 1.0F), std::max(box.height(), 1.0F)});
    }
  }
  return shapes;
}

std::vector<Anchor> FitAnchors(std::span<const Anchor> shapes, size_t count, AnchorSeeding seeding,
                               std::uint64_t seed) {
  if (shapes.empty()) throw Error("there are no boxes to fit anchors to");
  Random random(seed);
  std::vector<Anchor> anchors;
  while (anchors.size() < count) {
    const bool uniform = anchors.empty() || seeding == AnchorSeeding::kRandom;
    anchors.push_back(uniform ? shapes[random.Below(shapes.size())]
                              : DrawFarFrom(shapes, anchors, random));
  }
  for (int round = 0; round < kMaxRounds; ++round) {
    std::vector<Anchor> moved = Recentre(shapes, anchors);
    if (moved == anchors) break;
    anchors = std::move(moved);
  }
  std::ranges::stable_sort(anchors, {}, [](Anchor anchor) { return anchor.width * anchor.height; });
  return anchors;
}

double MeanBestIou(std::span<const Anchor> shapes, std::span<const Anchor> anchors) {
  double sum = 0;
  for (const Anchor& shape : shapes) sum += BestIou(shape, anchors);
  return sum / static_cast<double>(shapes.size());
}

}  // namespace beltwatch
