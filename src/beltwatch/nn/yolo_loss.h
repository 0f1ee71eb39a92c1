#pragma once

#include <ATen/ATen.h>

#include <vector>

#include "beltwatch/nn/learner.h"

namespace beltwatch::nn {

struct Overlap {
  at::Tensor iou;
  at::Tensor complete_iou;
};

// For boxes as [n, 4]: centre x, centre y, width and height. CIoU is IoU, less the squared distance
// between the centres over the squared diagonal of the box round both, less a term for aspect.
Overlap CompleteIou(const at::Tensor& predicted, const at::Tensor& truth);

struct LossTerms {
  at::Tensor box;
  at::Tensor objectness;
  at::Tensor classes;
};

// CIoU for boxes and binary cross-entropy for the rest, each for one matched prediction on average.
// Objectness learns the box's IoU rather than 1, so that the best-placed box wins suppression. That
// also makes Darknet's ignore_thresh needless.
LossTerms YoloLoss(const Graph& graph, const std::vector<at::Tensor>& outputs, const Batch& batch);

}  // namespace beltwatch::nn
