#pragma once

#include <optional>

#include "beltwatch/detect/mlp.h"
#include "beltwatch/train/grey_wolf.h"

namespace beltwatch {

struct MlpExamples {
  cv::Mat1f inputs;   // A row for each example.
  cv::Mat1f targets;  // A row of probabilities for each.

  void Add(std::span<const float> input, std::span<const float> target);
  void Add(std::span<const float> input, int answer, int outputs);
  void Add(const MlpExamples& more);
  int size() const { return inputs.rows; }
};

struct MlpOptions {
  int hidden = 16;
  MlpActivation activation = MlpActivation::kTanh;
  std::optional<WolfRule> wolves = WolfRule::kImproved;  // Otherwise the start is random.
  int steps = 3000;                                      // Of back-propagation, 64 examples each.
  float weight_decay = 0.05F;
  float input_noise = 0.2F;  // In standard deviations. It stands in for the examples we lack.
  // Asked now and then. Training that is stopped still takes a few steps, so that it has an answer.
  std::function<bool()> stop = [] { return false; };
};

// The wolves judge weights by this many examples at most, which is as many as the paper has.
constexpr int kWolfExamples = 150;

// An MLP that is ready for back-propagation: its inputs are standardised on `examples`, which must
// not be empty, and its weights are the grey wolves' best or random.
Mlp StartMlp(const MlpExamples& examples, const MlpOptions& options, Random& random);

// Lowers the cross-entropy by back-propagation, with Adam.
void BackPropagate(Mlp& mlp, const MlpExamples& examples, const MlpOptions& options,
                   Random& random);

// The gradient of the mean cross-entropy. `columns` is standardised, and `targets` has a column for
// each example too.
std::vector<float> CrossEntropyGradient(const Mlp& mlp, const cv::Mat1f& columns,
                                        const cv::Mat1f& targets);

}  // namespace beltwatch
