#pragma once

#include <ATen/ATen.h>

#include <vector>

namespace beltwatch::nn {

// The nearest matrix whose singular values are all about 1, by Newton-Schulz iteration in `type`.
at::Tensor Orthogonalise(const at::Tensor& matrix, at::ScalarType type);

// Muon for the hidden kernels and AdamW for the rest. Muon moves a kernel along its orthogonalised
// momentum, which learns more from each picture, and on a CPU pictures are what is scarce.
class Optimiser {
 public:
  Optimiser(const std::vector<at::Tensor>& hidden_kernels, const std::vector<at::Tensor>& others,
            float weight_decay, at::ScalarType type);

  // Applies and clears the gradients. `step` counts from 1.
  void Step(float rate, std::int64_t step);

  std::vector<at::Tensor> State() const;

 private:
  struct Slot {
    at::Tensor parameter;
    at::Tensor momentum;
    at::Tensor mean_square;  // AdamW only.
  };

  std::vector<Slot> slots_;
  float weight_decay_;
  at::ScalarType type_;
};

}  // namespace beltwatch::nn
