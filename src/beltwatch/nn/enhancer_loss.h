#pragma once

#include <ATen/ATen.h>

#include "beltwatch/nn/enhancer_learner.h"

// The enhancers' losses. Tensors are float, [picture, channel, row, column], and every norm is a
// mean over elements. docs/kind.md gives the formulas.
namespace beltwatch::nn {

struct Decomposed {
  at::Tensor picture;
  at::Tensor reflectance;
  at::Tensor light;
};

// With an 11x11 Gaussian window of sigma 1.5, over the valid area.
at::Tensor Ssim(const at::Tensor& a, const at::Tensor& b);

at::Tensor MutualConsistency(const at::Tensor& dark_light, const at::Tensor& bright_light);
at::Tensor LightSmoothness(const at::Tensor& light, const at::Tensor& picture);
at::Tensor KindDecompositionLoss(const Decomposed& dark, const Decomposed& bright,
                                 const KindLossOptions& options);
at::Tensor AdjustmentLoss(const at::Tensor& adjusted, const at::Tensor& wanted,
                          const KindLossOptions& options);
at::Tensor RestorationLoss(const at::Tensor& restored, const at::Tensor& bright_reflectance,
                           const KindLossOptions& options);

at::Tensor RetinexNetDecompositionLoss(const Decomposed& dark, const Decomposed& bright);
at::Tensor RelightingLoss(const at::Tensor& reflectance, const at::Tensor& adjusted,
                          const at::Tensor& bright_picture);

}  // namespace beltwatch::nn
