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
  const bool arithmetic = spec.op == Op::kAdd || spec.op == Op::kMultiply || spec.op == Op::kDivide;
  const int arity = arithmetic || spec.op == Op::kResize ? 2 : (spec.op == Op::kInput ? 0 : 1);
  RequireRange("the number of inputs", static_cast<int>(spec.inputs.size()), arity,
               spec.op == Op::kConcat ? 64 : arity);
  int stride = 0;
  int input_channels = 0;
  int joined_channels = 0;
  for (const int input : spec.inputs) {
    RequireRange("an input layer", input, 0, static_cast<int>(layers.size()) - 1);
    stride = std::max(stride, strides_[input]);
    input_channels = std::max(input_channels, layers[input].channels);
    joined_channels += layers[input].channels;
  }
  for (const int input : spec.inputs) {
    const int channels = layers[input].channels;
    Require(
        strides_[input] == stride || (arithmetic && strides_[input] == 0) || spec.op == Op::kResize,
        "its inputs differ in size");
    Require(!arithmetic || channels == input_channels || channels == 1,
            "its inputs differ in channels");
  }
  if (spec.op == Op::kConcat) {
    spec.channels = joined_channels;
  } else if (spec.op == Op::kChannelMax) {
    spec.channels = 1;
  } else if (spec.op == Op::kResize) {
    spec.channels = layers[spec.inputs[0]].channels;
  } else if (!spec.convolves() && spec.op != Op::kSlice && spec.op != Op::kInput) {
    spec.channels = input_channels;
  }
  RequireRange("the number of channels", spec.channels, 1, kMaxChannels);

  switch (spec.op) {
    case Op::kInput:
      stride = 1;
      break;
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
    case Op::kTransposedConv:
      Require(spec.kernel == 2 && spec.stride == 2 && spec.groups == 1,
              "a transposed convolution must be 2x2 with stride 2");
      [[fallthrough]];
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
    case Op::kResize:
      stride = strides_[spec.inputs[1]];
      break;
    case Op::kDivide:
    case Op::kBatchNorm:
    case Op::kAffine:
    case Op::kChannelMax:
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

bool Graph::IsHead(int layer) const { return std::ranges::count(heads, layer, &Head::layer) > 0; }

GraphPart Graph::DetectorPart() const {
  GraphPart part{.inputs = {0}};
  for (const Head& head : heads) part.outputs.push_back(head.layer);
  return part;
}

GraphPart Graph::Part(const std::vector<std::string_view>& inputs,
                      const std::vector<std::string_view>& outputs) const {
  const auto find = [&](std::string_view name) {
    const auto found = std::ranges::find(layers, name, &Layer::name);
    Require(found != layers.end(), "the network has no layer named " + std::string(name));
    return static_cast<int>(found - layers.begin());
  };
  GraphPart part;
  for (const std::string_view name : inputs) part.inputs.push_back(find(name));
  for (const std::string_view name : outputs) part.outputs.push_back(find(name));
  return part;
}

std::vector<int> Graph::LayersOf(const GraphPart& part) const {
  std::vector<bool> needed(layers.size());
  for (const int output : part.outputs) needed.at(output) = true;
  std::vector<int> order;
  for (int i = static_cast<int>(layers.size()) - 1; i >= 0; --i) {
    if (!needed[i] || std::ranges::count(part.inputs, i) > 0) continue;
    Require(layers[i].op != Op::kInput,
            "layer " + std::to_string(i) + " is an input that is not given");
    for (const int input : layers[i].inputs) needed[input] = true;
    order.push_back(i);
  }
  std::ranges::reverse(order);
  return order;
}

int Graph::MaxStride() const { return std::ranges::max(strides_); }

size_t Graph::KernelSize(int layer) const {
  const Layer& conv = layers[layer];
  if (!conv.convolves()) return 0;
  return static_cast<size_t>(conv.channels) * (layers[conv.inputs[0]].channels / conv.groups) *
         conv.kernel * conv.kernel;
}

std::int64_t Graph::ParameterCount() const {
  std::int64_t count = 0;
  for (int i = 0; std::cmp_less(i, layers.size()); ++i) {
    const Layer& layer = layers[i];
    count += static_cast<std::int64_t>(KernelSize(i));
    if (layer.shifts()) count += layer.channels;
    if (layer.normalises()) count += layer.channels;
  }
  return count;
}

std::int64_t Graph::MultiplyAdds(int input_width, int input_height) const {
  std::int64_t count = 0;
  for (int i = 0; std::cmp_less(i, layers.size()); ++i) {
    const int stride = strides_[layers[i].op == Op::kTransposedConv ? layers[i].inputs[0] : i];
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
  LayersOf(DetectorPart());
  CheckWeights();
}

void Graph::CheckWeights() const {
  for (int i = 0; std::cmp_less(i, layers.size()); ++i) {
    const ConvWeights& weights = layers[i].weights;
    const size_t norm_size = layers[i].normalises() ? layers[i].channels : 0;
    Require(AllFinite(weights.kernel, KernelSize(i)) &&
                AllFinite(weights.bias, layers[i].shifts() ? layers[i].channels : 0) &&
                AllFinite(weights.scale, norm_size) && AllFinite(weights.mean, norm_size) &&
                AllFinite(weights.variance, norm_size) &&
                std::ranges::all_of(weights.variance, [](float value) { return value >= 0; }),
            "layer " + std::to_string(i) + " has missing or impossible weights");
  }
}

ConvWeights FoldBatchNorm(const Layer& layer) {
  const ConvWeights& weights = layer.weights;
  ConvWeights folded{.kernel = weights.kernel, .bias = weights.bias};
  folded.bias.resize(layer.channels);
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
