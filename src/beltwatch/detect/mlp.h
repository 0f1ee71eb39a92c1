#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace beltwatch {

enum class MlpActivation : std::uint8_t { kTanh, kRelu };
inline constexpr std::array<std::string_view, 2> kMlpActivationNames = {"tanh", "relu"};

// What each layer gave, with a column for each example. Reusing one saves allocating.
struct MlpPass {
  cv::Mat1f hidden;  // With a last row of ones.
  cv::Mat1f probabilities;
};

// A perceptron with one hidden layer and a softmax output.
struct Mlp {
  int hidden = 0;
  int outputs = 0;
  MlpActivation activation = MlpActivation::kTanh;
  std::vector<float> mean;  // Each input is standardised as (x - mean) * scale.
  std::vector<float> scale;
  std::vector<float> weights;  // Each hidden unit's and then each output's, with its bias last.

  int inputs() const { return static_cast<int>(mean.size()); }
  size_t WeightCount() const;

  // From a row of inputs for each example to a row of probabilities.
  cv::Mat1f Predict(const cv::Mat1f& rows) const;
  std::vector<float> Predict(const std::vector<float>& example) const;

  // The steps of Predict, for training. Examples become columns, above a last row of ones.
  cv::Mat1f Standardise(const cv::Mat1f& rows) const;
  void Forward(std::span<const float> trial_weights, const cv::Mat1f& columns, MlpPass& pass) const;

  bool operator==(const Mlp&) const = default;
};

// A copy of values that are given row after row.
cv::Mat1f MatrixOf(std::span<const float> values, int rows = 1);

// Sets `product`, which has its size already, to a * b, where `a` is given row after row.
// cv::gemm hands such sizes to a BLAS, whose threads and rounding differ from machine to machine.
void MultiplyInto(std::span<const float> a, const cv::Mat1f& b, cv::Mat1f product);

}  // namespace beltwatch
