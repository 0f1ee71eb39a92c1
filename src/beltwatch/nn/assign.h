#pragma once

#include <cstdint>
#include <vector>

#include "beltwatch/nn/learner.h"

namespace beltwatch::nn {

// One prediction that must learn a true box.
struct Match {
  std::int64_t slot = 0;  // Counts predictions as [head][picture][row][column][anchor].
  TrainingBox truth;
  int head = 0;
  int column = 0;
  int row = 0;
  Anchor anchor;
};

struct Assignment {
  std::vector<Match> matches;         // At most one for a slot.
  std::vector<std::int64_t> ignored;  // Slots that are not taught as background.
};

// Darknet's rule: a box goes to the anchor that fits its shape best, and to every other with a
// shape IoU over 0.213. On each, it goes to its centre cell, and to the neighbours whose outputs
// can reach its centre with room to spare, which takes a scale_xy well above 1.
Assignment Assign(const Graph& graph, const Batch& batch);

}  // namespace beltwatch::nn
