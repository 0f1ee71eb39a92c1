#pragma once

#include <ATen/ATen.h>

#include <string>
#include <string_view>
#include <vector>

#include "beltwatch/nn/learner.h"

// What every learner needs of LibTorch and of the machine.
namespace beltwatch::nn {

// Sets the process's threads, seed and allocator for training.
void PrepareRuntime(const LearnerOptions& options);

// Throws if "cuda" is asked for and absent.
at::Device FindDevice(const std::string& name);

// bf16 where that is faster than float.
at::ScalarType FastestType(at::Device device);

// Throws unless the loss is finite.
void RefuseDivergence(float loss);

// Float tensors as bytes, and back. Restoring throws if the sizes differ.
std::string SaveTensors(const std::vector<at::Tensor>& tensors);
void RestoreTensors(std::string_view bytes, const std::vector<at::Tensor>& tensors);

}  // namespace beltwatch::nn
