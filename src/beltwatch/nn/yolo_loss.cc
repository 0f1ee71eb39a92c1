#include "beltwatch/nn/yolo_loss.h"

#include <algorithm>
#include <numbers>

#include "beltwatch/nn/assign.h"

namespace beltwatch::nn {
namespace {

constexpr double kBoxWeight = 2.5;
constexpr double kClassWeight = 0.5;
constexpr double kTiny = 1e-6;

at::Tensor SummedCrossEntropy(const at::Tensor& logits, const at::Tensor& targets,
                              const at::Tensor& weights = {}) {
  return at::binary_cross_entropy_with_logits(logits, targets, weights, {}, at::Reduction::Sum);
}

// What the loss needs to know of each match, as tensors with a row for each.
struct Targets {
  at::Tensor slots, classes, truth, cell_center, reach, anchor, squared_size;
};

Targets Tabulate(const Graph& graph, const std::vector<Match>& matches, at::Device device) {
  std::vector<std::int64_t> indices;
  std::vector<float> numbers;
  for (const Match& match : matches) {
    const Head& head = graph.heads[match.head];
    const auto stride = static_cast<float>(graph.Stride(head.layer));
    indices.insert(indices.end(), {match.slot, match.truth.class_id});
    numbers.insert(numbers.end(),
                   {match.truth.center_x, match.truth.center_y, match.truth.width,
                    match.truth.height, (static_cast<float>(match.column) + 0.5F) * stride,
                    (static_cast<float>(match.row) + 0.5F) * stride, head.scale_xy * stride,
                    match.anchor.width, match.anchor.height, head.squared_size ? 1.0F : 0.0F});
  }
  const auto whole = at::tensor(indices, at::kLong).view({std::ssize(matches), 2}).to(device);
  const auto real = at::tensor(numbers, at::kFloat).view({std::ssize(matches), 10}).to(device);
  const auto parts = real.split_with_sizes({4, 2, 1, 2, 1}, 1);
  return {whole.select(1, 0), whole.narrow(1, 1, 1), parts[0], parts[1], parts[2],
          parts[3],           parts[4] > 0};
}

at::Tensor DecodeBoxes(const at::Tensor& raw, const Targets& targets) {
  const at::Tensor center =
      targets.cell_center + targets.reach * (raw.narrow(1, 0, 2).sigmoid() - 0.5);
  const at::Tensor size = raw.narrow(1, 2, 2);
  const at::Tensor growth = at::where(targets.squared_size, 4 * size.sigmoid().square(),
                                      size.clamp_max(kMaxLogGrowth).exp());
  return at::cat({center, targets.anchor * growth}, 1);
}

}  // namespace

Overlap CompleteIou(const at::Tensor& predicted, const at::Tensor& truth) {
  const at::Tensor center_a = predicted.narrow(1, 0, 2);
  const at::Tensor size_a = predicted.narrow(1, 2, 2);
  const at::Tensor center_b = truth.narrow(1, 0, 2);
  const at::Tensor size_b = truth.narrow(1, 2, 2);
  const auto area = [](const at::Tensor& size) { return size.select(1, 0) * size.select(1, 1); };
  const auto slope = [](const at::Tensor& size) {
    return (size.select(1, 0) / (size.select(1, 1) + kTiny)).atan();
  };

  const at::Tensor low_a = center_a - size_a / 2;
  const at::Tensor low_b = center_b - size_b / 2;
  const at::Tensor high_a = low_a + size_a;
  const at::Tensor high_b = low_b + size_b;
  const at::Tensor shared = area((at::minimum(high_a, high_b) - at::maximum(low_a, low_b)).relu());
  const at::Tensor iou = shared / (area(size_a) + area(size_b) - shared + kTiny);

  const at::Tensor enclosing = at::maximum(high_a, high_b) - at::minimum(low_a, low_b);
  const at::Tensor distance =
      (center_a - center_b).square().sum(1) / (enclosing.square().sum(1) + kTiny);
  const at::Tensor aspect =
      (slope(size_a) - slope(size_b)).square() * (4 / (std::numbers::pi * std::numbers::pi));
  const at::Tensor balance = (aspect / (1 - iou + aspect + kTiny)).detach();
  return {iou, iou - distance - balance * aspect};
}

LossTerms YoloLoss(const Graph& graph, const std::vector<at::Tensor>& outputs, const Batch& batch) {
  const std::int64_t fields = outputs[0].size(1) / std::ssize(graph.heads[0].anchors);
  std::vector<at::Tensor> rows;
  rows.reserve(outputs.size());
  for (const at::Tensor& output : outputs) {
    rows.push_back(output.permute({0, 2, 3, 1}).reshape({-1, fields}));
  }
  const at::Tensor slots = at::cat(rows);

  const Assignment assignment = Assign(graph, batch);
  const Targets targets = Tabulate(graph, assignment.matches, slots.device());
  const at::Tensor matched = slots.index_select(0, targets.slots);
  const Overlap overlap = CompleteIou(DecodeBoxes(matched, targets), targets.truth);

  const at::Tensor objectness = slots.select(1, 4).contiguous();
  const at::Tensor quality =
      at::zeros_like(objectness).index_copy_(0, targets.slots, overlap.iou.detach());
  const at::Tensor counted =
      at::ones_like(objectness)
          .index_fill_(0, at::tensor(assignment.ignored, at::kLong).to(slots.device()), 0);
  const at::Tensor classes = matched.narrow(1, kBoxFields, fields - kBoxFields);
  const at::Tensor true_classes = at::zeros_like(classes).scatter_(1, targets.classes, 1);

  // The floor keeps a batch with few objects from taking an outsized step.
  const auto count = static_cast<double>(
      std::max(std::ssize(assignment.matches), std::ptrdiff_t{4} * batch.count));
  return {(1 - overlap.complete_iou).sum() * (kBoxWeight / count),
          SummedCrossEntropy(objectness, quality, counted) / count,
          SummedCrossEntropy(classes, true_classes) * (kClassWeight / count)};
}

}  // namespace beltwatch::nn
