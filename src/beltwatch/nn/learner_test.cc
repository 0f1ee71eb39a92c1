#include "beltwatch/nn/learner.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <numbers>

#include "beltwatch/graph/yolo.h"
#include "beltwatch/nn/assign.h"
#include "beltwatch/nn/network.h"
#include "beltwatch/nn/optimiser.h"
#include "beltwatch/nn/yolo_loss.h"

namespace beltwatch::nn {
namespace {

// One head of stride 8 with two anchors, for one class.
Graph OneHead(float scale_xy) {
  Graph graph;
  graph.AddHead(graph.Conv(0, 8, 8, 8, Activation::kRelu), 1, {{16, 16}, {60, 4}}, scale_xy);
  return graph;
}

// Two pictures, each with a bright square on black.
Batch Squares() {
  Batch batch{2,
              64,
              64,
              std::vector<std::uint8_t>(size_t{2} * 64 * 64 * 3),
              {{0, 0, 20, 20, 24, 24}, {1, 1, 44, 36, 24, 24}}};
  for (const TrainingBox& box : batch.boxes) {
    for (int y = 0; y < 24; ++y) {
      const int first = (box.picture * 64 + static_cast<int>(box.center_y) - 12 + y) * 64 +
                        static_cast<int>(box.center_x) - 12;
      std::fill_n(batch.rgb.begin() + std::ptrdiff_t{3} * first, 3 * 24, 255 - 100 * box.class_id);
    }
  }
  return batch;
}

std::unique_ptr<Learner> SmallLearner(const std::string& device = "cpu") {
  YoloOptions options = kSlimYolo;
  options.width = 0.0625F;
  return std::unique_ptr<Learner>(
      beltwatch_make_learner(MakeYoloV4(2, options), {.device = device}));
}

TEST(CompleteIou, MatchesFiguresWorkedByHand) {
  const auto overlap = CompleteIou(at::tensor({0.F, 0.F, 4.F, 2.F}).view({1, 4}),
                                   at::tensor({1.F, 1.F, 2.F, 2.F}).view({1, 4}));
  const double iou = 2.0 / 10;
  const double v = std::pow(2 / std::numbers::pi * (std::atan(2) - std::atan(1)), 2);
  EXPECT_NEAR(overlap.iou.item<double>(), iou, 1e-5);
  EXPECT_NEAR(overlap.complete_iou.item<double>(), iou - 2.0 / 25 - v * v / (1 - iou + v), 1e-5);
}

TEST(Assign, TakesTheCentreCellOnFittingAnchorsAndNeighboursThatReach) {
  const Batch batch{1, 32, 32, {}, {{0, 0, 17.5F, 9.5F, 14, 18}}};
  const Assignment narrow = Assign(OneHead(1.05F), batch);
  ASSERT_EQ(narrow.matches.size(), 1);
  EXPECT_EQ(narrow.matches[0].slot, (1 * 4 + 2) * 2);
  EXPECT_EQ(Assign(OneHead(2), batch).matches.size(), 4);
  // A shape that fits no anchor still goes to the nearest.
  EXPECT_EQ(Assign(OneHead(1), {1, 32, 32, {}, {{0, 0, 4, 4, 2, 2}}}).matches.size(), 1);
}

TEST(YoloLoss, MatchesFiguresWorkedByHand) {
  // With all outputs 0, the matched prediction is exactly the true box and every probability is
  // 1/2.
  const std::vector<at::Tensor> zeros = {at::zeros({1, 12, 4, 4})};
  Batch batch{1, 32, 32, {}, {{0, 0, 12, 12, 16, 16}}};
  const LossTerms terms = YoloLoss(OneHead(1), zeros, batch);
  EXPECT_NEAR(terms.box.item<double>(), 0, 1e-5);
  EXPECT_NEAR(terms.objectness.item<double>(), 32 * std::numbers::ln2 / 4, 1e-4);
  EXPECT_NEAR(terms.classes.item<double>(), 0.5 * std::numbers::ln2 / 4, 1e-5);

  batch.boxes[0] = {0, 0, 8, 8, 16, 16, /*ignore=*/true};  // Four cells of two anchors.
  EXPECT_NEAR(YoloLoss(OneHead(1), zeros, batch).objectness.item<double>(),
              24 * std::numbers::ln2 / 4, 1e-4);
}

TEST(DropBlock, HidesItsShareInBlocksAndKeepsTheMean) {
  at::manual_seed(1);
  const at::Tensor dropped = DropBlock(at::ones({4, 32, 20, 20}), 0.2F);
  const at::Tensor hidden = dropped.eq(0).to(at::kFloat);
  EXPECT_NEAR(hidden.mean().item<double>(), 0.2, 0.04);
  EXPECT_NEAR(dropped.mean().item<double>(), 1, 1e-3);
  const at::Tensor pairs = hidden.narrow(3, 0, 19) * hidden.narrow(3, 1, 19);
  EXPECT_GT(pairs.mean().item<double>(), 0.6 * hidden.mean().item<double>());
}

TEST(Orthogonalise, EvensOutTheSingularValues) {
  at::manual_seed(1);
  const at::Tensor values =
      at::linalg_svdvals(Orthogonalise(at::randn({40, 12}) * at::logspace(0, 1.3, 12), at::kFloat));
  EXPECT_GT(values.min().item<double>(), 0.6);
  EXPECT_LT(values.max().item<double>(), 1.3);
}

TEST(Learner, LearnsOnEachDeviceThatIsThere) {
  for (const std::string device : {"cpu", "cuda"}) {
    if (device == "cuda" && !at::hasCUDA()) {
      EXPECT_THROW(SmallLearner(device), std::runtime_error);
      continue;
    }
    const auto learner = SmallLearner(device);
    const Losses first = learner->Step(Squares(), {0.005F});
    Losses last;
    for (int i = 0; i < 60; ++i) last = learner->Step(Squares(), {0.005F});
    EXPECT_LT(last.box, first.box / 2);
    EXPECT_LT(last.classes, first.classes / 2);
    EXPECT_LT(last.objectness, first.objectness);
  }
}

TEST(Learner, GoesOnFromASavedStateExactly) {
  const StepOptions step = {.learning_rate = 0.005F, .drop_block = 0.1F, .seed = 4};
  const auto learner = SmallLearner();
  for (int i = 0; i < 25; ++i) learner->Step(Squares(), step);
  const auto resumed = SmallLearner();
  resumed->Restore(learner->Save());
  EXPECT_EQ(resumed->Step(Squares(), step).total(), learner->Step(Squares(), step).total());
  EXPECT_TRUE(resumed->Save() == learner->Save());
  EXPECT_THROW(resumed->Restore("short"), std::runtime_error);
}

}  // namespace
}  // namespace beltwatch::nn
