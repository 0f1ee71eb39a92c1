#include "beltwatch/nn/assign.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace beltwatch::nn {
namespace {

constexpr float kMinShapeIou = 0.213F;
constexpr float kUsableReach = 0.85F;  // Of the sigmoid's range; its ends need huge logits.

float Fit(const TrainingBox& box, Anchor anchor) {
  return ShapeIou({box.width, box.height}, anchor);
}

float BestFit(const Graph& graph, const TrainingBox& box) {
  float best = 0;
  for (const Head& head : graph.heads) {
    for (const Anchor& anchor : head.anchors) best = std::max(best, Fit(box, anchor));
  }
  return best;
}

// The first and last cell whose middle is within `reach` cells of `center`, or that holds it.
std::pair<int, int> CellsNear(float center, float reach, int count) {
  const int own = std::clamp(static_cast<int>(center), 0, count - 1);
  return {std::clamp(static_cast<int>(std::ceil(center - 0.5F - reach)), 0, own),
          std::clamp(static_cast<int>(std::floor(center - 0.5F + reach)), own, count - 1)};
}

}  // namespace

Assignment Assign(const Graph& graph, const Batch& batch) {
  Assignment assignment;
  std::map<std::int64_t, Match> matches;
  std::int64_t first_slot = 0;
  for (int h = 0; std::cmp_less(h, graph.heads.size()); ++h) {
    const Head& head = graph.heads[h];
    const int columns = batch.width / graph.Stride(head.layer);
    const int rows = batch.height / graph.Stride(head.layer);
    const auto stride = static_cast<float>(graph.Stride(head.layer));
    const auto anchors = std::ssize(head.anchors);

    for (const TrainingBox& box : batch.boxes) {
      const float reach = kUsableReach * head.scale_xy / 2;
      const auto [left, right] =
          CellsNear(box.center_x / stride, box.ignore ? box.width / stride / 2 : reach, columns);
      const auto [top, bottom] =
          CellsNear(box.center_y / stride, box.ignore ? box.height / stride / 2 : reach, rows);
      const float least_fit = box.ignore ? 0 : std::min(kMinShapeIou, BestFit(graph, box));
      for (std::int64_t a = 0; a < anchors; ++a) {
        const Anchor anchor = head.anchors[a];
        if (Fit(box, anchor) < least_fit) continue;
        for (int row = top; row <= bottom; ++row) {
          for (int column = left; column <= right; ++column) {
            const std::int64_t slot =
                first_slot +
                ((std::int64_t{box.picture} * rows + row) * columns + column) * anchors + a;
            if (box.ignore) {
              assignment.ignored.push_back(slot);
              continue;
            }
            const Match match = {slot, box, h, column, row, anchor};
            Match& held = matches.try_emplace(slot, match).first->second;
            if (Fit(box, anchor) > Fit(held.truth, anchor)) held = match;
          }
        }
      }
    }
    first_slot += anchors * batch.count * rows * columns;
  }
  std::erase_if(assignment.ignored, [&](std::int64_t slot) { return matches.contains(slot); });
  for (const auto& [slot, match] : matches) assignment.matches.push_back(match);
  return assignment;
}

}  // namespace beltwatch::nn
