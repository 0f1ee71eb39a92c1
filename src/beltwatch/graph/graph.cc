#include "beltwatch/graph/graph.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

namespace beltwatch {
namespace {

constexpr int kMaxChannels = 1 << 15;
constexpr int kMaxKernel = 64;
constexpr int kMaxStride = 1024;
constexpr size_t kMaxLayers = 4096;

void Require(bool holds, const std::string& rule) {
  if (!holds) throw std::invalid_argument(rule);
}

void RequireRange(const char* field, int value, int least, int most) {
  Require(value >= least && value <= most, std::string(field) + " is " + std::to_string(value) +
                                               "; it must be from " + std::to_string(least) +
                                               " to " + std::to_string(most));
}

void CheckWindow(const LayerSpec& spec) {
  RequireRange("kernel size", spec.kernel, 1, kMaxKernel);
  RequireRange("stride", spec.stride, 1, kMaxKernel);
  RequireRange("padding", spec.pad_before, 0, spec.kernel - 1);
  RequireRange("padding", spec.pad_after, 0, spec.kernel - 1);
  const int reach = spec.kernel - spec.pad_before - spec.pad_after;
  Require(reach >= 1 && reach <= spec.stride, "the padding does not keep the picture's size");
}

bool AllFinite(const std::vector<float>& values, size_t count) {
  return values.size() == count &&
         std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

}  // namespace

std::optional<Activation> FindActivation(std::string_view name) {
  const auto* found = std::ranges::find(kActivationNames, name);
  if (found == kActivationNames.end()) return std::nullopt;
  return static_cast<Activation>(found - kActivationNames.begin());
}

float ShapeIou(Anchor a, Anchor b) {
  const float shared = std::min(a.width, b.width) * std::min(a.height, b.height);
  return shared / (a.width * a.height + b.width * b.height - shared);
}

int Graph::Append(LayerSpec spec) {
  Require(layers.size() < kMaxLayers, "more than " + std::to_string(kMaxLayers) + " layers");
  const bool binary = spec.op == Op::kAdd || spec.op == Op::kMultiply;
  const int count = static_cast<int>(spec.inputs.size());
  RequireRange("the number of inputs", count, binary ? 2 : 1,
               spec.op == Op::kConcat ? 64 : (binary ? 2 : 1));
  int stride = 0;
  int joined_channels = 0;
  for (const int input : spec.inputs) {
    RequireRange("an input layer", input, 0, static_cast<int>(layers.size()) - 1);
    stride = std::max(stride, strides_[input]);
    joined_channels += layers[input].channels;
  }
  const int input_channels = layers[spec.inputs[0]].channels;
  for (const int input : spec.inputs) {
    Require(strides_[input] == stride || (spec.op == Op::kMultiply && strides_[input] == 0),
            "its inputs differ in size");
    Require(!binary || layers[input].channels == input_channels, "its inputs differ in channels");
  }
  if (spec.op != Op::kConv && spec.op != Op::kSlice) {
    spec.channels = spec.op == Op::kConcat ? joined_channels : input_channels;
  }
  RequireRange("the number of channels", spec.channels, 1, kMaxChannels);

  switch (spec.op) {
    case Op::kInput:
      throw std::invalid_argument("only the first layer can be the input");
    case Op::kConv:
      Require(
          spec.groups >= 1 && input_channels % spec.groups == 0 && spec.channels % spec.groups == 0,
          "groups must divide the input and output channels");
      [[fallthrough]];
    case Op::kMaxPool:
      CheckWindow(spec);
      stride *= spec.stride;
      RequireRange("the total stride", stride, 0, kMaxStride);
      break;
    case Op::kUpsample:
      Require(spec.stride >= 1 && stride > 0 && stride % spec.stride == 0,
              "it would be finer than the input");
      stride /= spec.stride;
      break;
    case Op::kSlice:
      RequireRange("the first channel", spec.first_channel, 0, input_channels - spec.channels);
      break;
    case Op::kGlobalAverage:
      stride = 0;
      break;
    case Op::kConcat:
    case Op::kAdd:
    case Op::kMultiply:
      break;
  }
  layers.push_back({std::move(spec)});
  strides_.push_back(stride);
  return static_cast<int>(layers.size()) - 1;
}

int Graph::Conv(int input, int channels, int kernel, int stride, Activation activation) {
  const int pad = kernel % 2 == 1 ? kernel / 2 : 0;
  return Append({.op = Op::kConv,
                 .inputs = {input},
                 .channels = channels,
                 .kernel = kernel,
                 .stride = stride,
                 .pad_before = pad,
                 .pad_after = pad,
                 .batch_norm = true,
                 .activation = activation});
}

int Graph::MaxPool(int input, int kernel, int stride) {
  return Append({.op = Op::kMaxPool,
                 .inputs = {input},
                 .kernel = kernel,
                 .stride = stride,
                 .pad_before = (kernel - 1) / 2,
                 .pad_after = kernel / 2});
}

int Graph::Upsample(int input, int factor) {
  return Append({.op = Op::kUpsample, .inputs = {input}, .stride = factor});
}

int Graph::Concat(std::vector<int> inputs) {
  return Append({.op = Op::kConcat, .inputs = std::move(inputs)});
}

int Graph::Slice(int input, int first_channel, int channels) {
  return Append(
      {.op = Op::kSlice, .inputs = {input}, .channels = channels, .first_channel = first_channel});
}

int Graph::Add(int a, int b) { return Append({.op = Op::kAdd, .inputs = {a, b}}); }

void Graph::AddHead(int input, int class_count, std::vector<Anchor> anchors, float scale_xy) {
  const int channels = static_cast<int>(anchors.size()) * (kBoxFields + class_count);
  const int layer = Append({.op = Op::kConv, .inputs = {input}, .channels = channels});
  heads.push_back({.layer = layer, .anchors = std::move(anchors), .scale_xy = scale_xy});
}

int Graph::MaxStride() const { return std::ranges::max(strides_); }

size_t Graph::KernelSize(int layer) const {
  const Layer& conv = layers[layer];
  if (conv.op != Op::kConv) return 0;
  return static_cast<size_t>(conv.channels) * (layers[conv.inputs[0]].channels / conv.groups) *
         conv.kernel * conv.kernel;
}

std::int64_t Graph::ParameterCount() const {
  std::int64_t count = 0;
  for (int i = 0; std::cmp_less(i, layers.size()); ++i) {
    if (layers[i].op != Op::kConv) continue;
    count += static_cast<std::int64_t>(KernelSize(i)) +
             std::int64_t{layers[i].channels} * (layers[i].batch_norm ? 2 : 1);
  }
  return count;
}

std::int64_t Graph::MultiplyAdds(int input_width, int input_height) const {
  std::int64_t count = 0;
  for (int i = 0; std::cmp_less(i, layers.size()); ++i) {
    const int stride = strides_[i];
    const int outputs = stride == 0 ? 1 : (input_width / stride) * (input_height / stride);
    count += static_cast<std::int64_t>(KernelSize(i)) * outputs;
  }
  return count;
}

void Graph::CheckHead(const Head& head, int class_count) const {
  RequireRange("a head's layer", head.layer, 1, static_cast<int>(layers.size()) - 1);
  const Layer& output = layers[head.layer];
  Require(output.op == Op::kConv && !output.batch_norm &&
              output.activation == Activation::kLinear && strides_[head.layer] > 0,
          "a head must be a plain convolution");
  Require(std::cmp_equal(output.channels, head.anchors.size() * (kBoxFields + class_count)),
          "a head's channels do not fit its anchors and classes");
  Require(head.scale_xy >= 1 && head.scale_xy <= 4, "scale_x_y must be from 1 to 4");
  for (const Anchor& anchor : head.anchors) {
    Require(anchor.width > 0 && anchor.height > 0 && std::isfinite(anchor.width * anchor.height),
            "an anchor has no area");
  }
}

void Graph::CheckComplete(int class_count) const {
  Require(!heads.empty(), "the network has no detection head");
  for (const Head& head : heads) CheckHead(head, class_count);
  for (int i = 0; std::cmp_less(i, layers.size()); ++i) {
    if (layers[i].op != Op::kConv) continue;
    const ConvWeights& weights = layers[i].weights;
    const size_t norm_size = layers[i].batch_norm ? layers[i].channels : 0;
    Require(AllFinite(weights.kernel, KernelSize(i)) &&
                AllFinite(weights.bias, layers[i].channels) &&
                AllFinite(weights.scale, norm_size) && AllFinite(weights.mean, norm_size) &&
                AllFinite(weights.variance, norm_size) &&
                std::ranges::all_of(weights.variance, [](float value) { return value >= 0; }),
            "layer " + std::to_string(i) + " has missing or impossible weights");
  }
}

ConvWeights FoldBatchNorm(const Layer& layer) {
  const ConvWeights& weights = layer.weights;
  ConvWeights folded{.kernel = weights.kernel, .bias = weights.bias};
  if (!layer.batch_norm) return folded;
  const size_t per_channel = folded.kernel.size() / layer.channels;
  for (size_t c = 0; c < folded.bias.size(); ++c) {
    const float gain = weights.scale[c] / std::sqrt(weights.variance[c] + kBatchNormEpsilon);
    for (size_t i = 0; i < per_channel; ++i) folded.kernel[c * per_channel + i] *= gain;
    folded.bias[c] -= gain * weights.mean[c];
  }
  return folded;
}

}  // namespace beltwatch
