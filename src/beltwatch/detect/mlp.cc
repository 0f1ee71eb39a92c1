#include "beltwatch/detect/mlp.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace beltwatch {
namespace {

// In standard deviations. An input unlike any in training cannot outvote all the others.
constexpr float kMaxInput = 4;

std::span<float> Values(cv::Mat1f& matrix) { return {matrix[0], matrix.total()}; }

void Activate(MlpActivation activation, cv::Mat1f sums) {
  if (activation == MlpActivation::kRelu) {
    for (float& x : Values(sums)) x = std::max(x, 0.0F);
    return;
  }
  // Equation 5, by way of cv::exp, which is many times faster than std::tanh.
  for (float& x : Values(sums)) x = std::min(2 * x, 40.0F);
  cv::exp(sums, sums);
  for (float& x : Values(sums)) x = 1 - 2 / (x + 1);
}

void SoftmaxColumns(cv::Mat1f& logits) {
  const int count = logits.cols;
  std::vector<float> across(logits[0], logits[0] + count);
  const auto each = [&](auto step) {
    for (int row = 0; row < logits.rows; ++row) {
      float* values = logits[row];
      for (int i = 0; i < count; ++i) step(values[i], across[i]);
    }
  };
  each([](float value, float& most) { most = std::max(most, value); });
  each([](float& value, float most) { value = std::max(value - most, -40.0F); });
  cv::exp(logits, logits);
  std::ranges::fill(across, 0.0F);
  each([](float value, float& sum) { sum += value; });
  each([](float& value, float sum) { value /= sum; });
}

}  // namespace

cv::Mat1f MatrixOf(std::span<const float> values, int rows) {
  cv::Mat1f matrix(rows, static_cast<int>(values.size()) / rows);
  std::ranges::copy(values, matrix[0]);
  return matrix;
}

void MultiplyInto(std::span<const float> a, const cv::Mat1f& b, cv::Mat1f product) {
  CV_Assert(a.size() == static_cast<size_t>(product.rows) * b.rows && b.cols == product.cols);
  const int count = b.cols;
  for (int row = 0; row < product.rows; ++row) {
    const float* w = &a[static_cast<size_t>(row) * b.rows];
    float* __restrict sums = product[row];
    std::fill_n(sums, count, 0.0F);
    int k = 0;
    for (; k + 4 <= b.rows; k += 4) {
      const float *b0 = b[k], *b1 = b[k + 1], *b2 = b[k + 2], *b3 = b[k + 3];
      const float w0 = w[k], w1 = w[k + 1], w2 = w[k + 2], w3 = w[k + 3];
      for (int i = 0; i < count; ++i) {
        sums[i] += (w0 * b0[i] + w1 * b1[i]) + (w2 * b2[i] + w3 * b3[i]);
      }
    }
    for (; k < b.rows; ++k) {
      const float* b0 = b[k];
      for (int i = 0; i < count; ++i) sums[i] += w[k] * b0[i];
    }
  }
}

size_t Mlp::WeightCount() const {
  return hidden * (mean.size() + 1) + outputs * (static_cast<size_t>(hidden) + 1);
}

cv::Mat1f Mlp::Standardise(const cv::Mat1f& rows) const {
  CV_Assert(rows.cols == inputs());
  cv::Mat1f columns(inputs() + 1, rows.rows, 1.0F);
  cv::transpose(rows, columns.rowRange(0, inputs()));
  for (int k = 0; k < inputs(); ++k) {
    for (float& x : std::span(columns[k], rows.rows)) {
      x = std::clamp((x - mean[k]) * scale[k], -kMaxInput, kMaxInput);
    }
  }
  return columns;
}

void Mlp::Forward(std::span<const float> trial_weights, const cv::Mat1f& columns,
                  MlpPass& pass) const {
  pass.hidden.create(hidden + 1, columns.cols);
  pass.probabilities.create(outputs, columns.cols);
  const size_t first_layer = static_cast<size_t>(hidden) * columns.rows;
  MultiplyInto(trial_weights.first(first_layer), columns, pass.hidden.rowRange(0, hidden));
  Activate(activation, pass.hidden.rowRange(0, hidden));
  std::fill_n(pass.hidden[hidden], columns.cols, 1.0F);
  MultiplyInto(trial_weights.subspan(first_layer), pass.hidden, pass.probabilities);
  SoftmaxColumns(pass.probabilities);
}

cv::Mat1f Mlp::Predict(const cv::Mat1f& rows) const {
  if (rows.empty()) return {};
  MlpPass pass;
  Forward(weights, Standardise(rows), pass);
  return pass.probabilities.t();
}

std::vector<float> Mlp::Predict(const std::vector<float>& example) const {
  const cv::Mat1f row = Predict(MatrixOf(example));
  return {row.begin(), row.end()};
}

}  // namespace beltwatch
