#include "beltwatch/nn/optimiser.h"

#include <ATen/core/grad_mode.h>

#include <algorithm>
#include <cmath>

namespace beltwatch::nn {
namespace {

constexpr double kMomentum = 0.9;
constexpr double kMeanSquareDecay = 0.99;
constexpr double kAdamStepSize =
    0.2;  // AdamW's usual RMS update. Matching it lets both share a rate.

}  // namespace

at::Tensor Orthogonalise(const at::Tensor& matrix, at::ScalarType type) {
  if (matrix.size(0) > matrix.size(1)) return Orthogonalise(matrix.t(), type).t();
  at::Tensor x = (matrix / (matrix.norm() + 1e-12)).to(type);
  for (int i = 0; i < 5; ++i) {
    // Jordan and others' quintic, which lifts small singular values fastest.
    const at::Tensor gram = x.mm(x.t());
    x = at::addmm(x, at::addmm(gram, gram, gram, -4.7750, 2.0315), x, 3.4445);
  }
  return x.to(matrix.dtype());
}

Optimiser::Optimiser(const std::vector<at::Tensor>& hidden_kernels,
                     const std::vector<at::Tensor>& others, float weight_decay, at::ScalarType type)
    : weight_decay_(weight_decay), type_(type) {
  for (const at::Tensor& kernel : hidden_kernels)
    slots_.push_back({kernel, at::zeros_like(kernel)});
  for (const at::Tensor& other : others) {
    slots_.push_back({other, at::zeros_like(other), at::zeros_like(other)});
  }
}

void Optimiser::Step(float rate, std::int64_t step) {
  const at::NoGradGuard no_grad;
  const auto unbias = [&](double decay) { return 1 - std::pow(decay, static_cast<double>(step)); };
  for (Slot& slot : slots_) {
    const at::Tensor gradient = std::exchange(slot.parameter.mutable_grad(), {});
    if (!gradient.defined()) continue;
    if (slot.parameter.dim() > 1) slot.parameter.mul_(1 - rate * weight_decay_);
    slot.momentum.lerp_(gradient, 1 - kMomentum);
    if (slot.mean_square.defined()) {
      slot.mean_square.lerp_(gradient.square(), 1 - kMeanSquareDecay);
      const at::Tensor spread = (slot.mean_square / unbias(kMeanSquareDecay)).sqrt_().add_(1e-8);
      slot.parameter.addcdiv_(slot.momentum, spread, -rate / unbias(kMomentum));
    } else {
      const at::Tensor ahead = gradient.lerp(slot.momentum, kMomentum).permute({0, 2, 3, 1});
      const at::Tensor direction = Orthogonalise(ahead.flatten(1), type_);
      const double gain = kAdamStepSize * std::sqrt(std::ranges::max(direction.sizes()));
      slot.parameter.add_(direction.reshape(ahead.sizes()).permute({0, 3, 1, 2}), -rate * gain);
    }
  }
}

std::vector<at::Tensor> Optimiser::State() const {
  std::vector<at::Tensor> state;
  for (const Slot& slot : slots_) {
    state.push_back(slot.momentum);
    if (slot.mean_square.defined()) state.push_back(slot.mean_square);
  }
  return state;
}

}  // namespace beltwatch::nn
