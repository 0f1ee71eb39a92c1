#include "beltwatch/nn/network.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace beltwatch::nn {
namespace {

constexpr int kDropBlockStride = 16;  // It acts on joined features this coarse or coarser.

// A head starts by calling everything background, or the thousands of empty cells would swamp the
// first steps.
constexpr float kStartingObjectness = -6;

at::Tensor FromValues(const std::vector<float>& values) { return at::tensor(values, at::kFloat); }

ConvWeights RandomWeights(const Graph& graph, int index) {
  const Layer& layer = graph.layers[index];
  const auto size = static_cast<std::int64_t>(graph.KernelSize(index));
  const double spread = std::sqrt(layer.channels / static_cast<double>(size));
  const auto head = std::ranges::find(graph.heads, index, &Head::layer);
  ConvWeights weights{
      .kernel = ToValues(at::randn({size}) * (head == graph.heads.end() ? spread : 0.01)),
      .bias = std::vector<float>(layer.channels)};
  if (layer.batch_norm) {
    weights.mean = weights.bias;
    weights.scale = weights.variance = std::vector<float>(layer.channels, 1);
  }
  if (head != graph.heads.end()) {
    const size_t fields = layer.channels / head->anchors.size();
    for (size_t i = 4; i < weights.bias.size(); i += fields) weights.bias[i] = kStartingObjectness;
  }
  return weights;
}

// LibTorch pads both sides alike, so an uneven remainder is added to the tensor first.
std::pair<at::Tensor, int> Padded(const at::Tensor& x, const Layer& layer, float fill) {
  if (layer.pad_before == layer.pad_after) return {x, layer.pad_before};
  const int before = layer.pad_before;
  const int after = layer.pad_after;
  return {at::constant_pad_nd(x, {before, after, before, after}, fill), 0};
}

at::Tensor Activate(const at::Tensor& x, Activation activation, bool fresh) {
  switch (activation) {
    case Activation::kLinear:
      return x;
    case Activation::kRelu:
      return fresh ? x.relu_() : x.relu();
    case Activation::kLeaky:
      return at::leaky_relu(x, kLeakySlope);
    case Activation::kMish:
      return at::mish(x);
    case Activation::kSwish:
      return at::silu(x);
    case Activation::kLogistic:
      return x.sigmoid();
  }
  throw std::logic_error("unknown activation");
}

}  // namespace

std::vector<float> ToValues(const at::Tensor& tensor) {
  if (!tensor.defined()) return {};
  const at::Tensor flat = tensor.detach().cpu().contiguous();
  return {flat.data_ptr<float>(), flat.data_ptr<float>() + flat.numel()};
}

at::Tensor DropBlock(const at::Tensor& features, float share) {
  const std::int64_t side = std::min(features.size(2), features.size(3));
  const std::int64_t block = std::min<std::int64_t>(7, (side / 4) | 1);
  // Blocks overlap, so a pixel survives only if all block^2 centres around it do.
  const double centres = 1 - std::pow(1.0 - share, 1.0 / static_cast<double>(block * block));
  const at::Tensor seeds = at::rand_like(features, at::kFloat).lt(centres).to(features.dtype());
  const at::Tensor kept = 1 - at::max_pool2d(seeds, block, 1, block / 2);
  return features * (kept / kept.mean(at::kFloat).clamp_min(0.1)).to(features.dtype());
}

Network::Network(Graph graph, at::Device device)
    : graph_(std::move(graph)), convs_(graph_.layers.size()) {
  for (int i = 0; std::cmp_less(i, convs_.size()); ++i) {
    Layer& layer = graph_.layers[i];
    if (layer.op != Op::kConv) continue;
    const ConvWeights weights =
        layer.weights.kernel.empty() ? RandomWeights(graph_, i) : std::exchange(layer.weights, {});
    Conv& conv = convs_[i];
    conv.kernel = FromValues(weights.kernel)
                      .view({layer.channels, -1, layer.kernel, layer.kernel})
                      .to(device)
                      .clone(at::MemoryFormat::ChannelsLast)
                      .requires_grad_();
    conv.bias = FromValues(weights.bias).to(device).requires_grad_();
    if (!layer.batch_norm) continue;
    conv.scale = FromValues(weights.scale).to(device).requires_grad_();
    conv.mean = FromValues(weights.mean).to(device);
    conv.variance = FromValues(weights.variance).to(device);
  }
}

Network Network::Detached() const {
  Network copy = *this;
  for (Conv& conv : copy.convs_) {
    for (at::Tensor* tensor : {&conv.kernel, &conv.bias, &conv.scale, &conv.mean, &conv.variance}) {
      if (tensor->defined()) *tensor = tensor->detach().clone();
    }
  }
  return copy;
}

std::vector<at::Tensor> Network::Forward(const at::Tensor& rgb,
                                         const ForwardOptions& options) const {
  std::vector<at::Tensor> outputs = {rgb.to(options.type).div_(255).permute({0, 3, 1, 2})};
  for (int i = 1; std::cmp_less(i, graph_.layers.size()); ++i) {
    const Layer& layer = graph_.layers[i];
    at::Tensor x = Activate(Apply(i, outputs, options), layer.activation, layer.op == Op::kConv);
    if (options.drop_block > 0 && layer.op == Op::kConcat && graph_.Stride(i) >= kDropBlockStride) {
      x = DropBlock(x, options.drop_block);
    }
    outputs.push_back(std::move(x));
  }
  std::vector<at::Tensor> heads;
  heads.reserve(graph_.heads.size());
  for (const Head& head : graph_.heads) heads.push_back(outputs[head.layer]);
  return heads;
}

at::Tensor Network::Apply(int index, const std::vector<at::Tensor>& outputs,
                          const ForwardOptions& options) const {
  const Layer& layer = graph_.layers[index];
  const at::Tensor& x = outputs[layer.inputs[0]];
  switch (layer.op) {
    case Op::kConv:
      return Convolve(index, x, options);
    case Op::kMaxPool: {
      const auto [padded, pad] = Padded(x, layer, -std::numeric_limits<float>::infinity());
      return at::max_pool2d(padded, layer.kernel, layer.stride, pad);
    }
    case Op::kUpsample:
      return at::upsample_nearest2d(x, {x.size(2) * layer.stride, x.size(3) * layer.stride});
    case Op::kConcat: {
      std::vector<at::Tensor> parts;
      parts.reserve(layer.inputs.size());
      for (const int input : layer.inputs) parts.push_back(outputs[input]);
      return at::cat(parts, 1);
    }
    case Op::kSlice:
      return x.narrow(1, layer.first_channel, layer.channels);
    case Op::kAdd:
      return x + outputs[layer.inputs[1]];
    case Op::kMultiply:
      return x * outputs[layer.inputs[1]];
    case Op::kGlobalAverage:
      return x.mean({2, 3}, true);
    case Op::kInput:
      break;
  }
  throw std::logic_error("a second input layer");
}

at::Tensor Network::Convolve(int index, at::Tensor x, const ForwardOptions& options) const {
  const Layer& layer = graph_.layers[index];
  const Conv& conv = convs_[index];
  const at::ScalarType type = IsHead(index) ? at::kFloat : options.type;
  const auto [padded, pad] = Padded(x.to(type), layer, 0);
  x = at::conv2d(padded, conv.kernel.to(type), layer.batch_norm ? at::Tensor() : conv.bias.to(type),
                 layer.stride, pad, 1, layer.groups);
  if (!layer.batch_norm) return x;
  return at::batch_norm(x, conv.scale, conv.bias, conv.mean, conv.variance, options.training,
                        options.batch_weight, kBatchNormEpsilon, /*cudnn_enabled=*/true);
}

bool Network::IsHead(int layer) const {
  return std::ranges::count(graph_.heads, layer, &Head::layer) > 0;
}

bool Network::IsHidden(int layer) const {
  return graph_.layers[layer].batch_norm && graph_.layers[layer].groups == 1 &&
         graph_.layers[layer].inputs[0] != 0;
}

std::vector<at::Tensor> Network::HiddenKernels() const {
  std::vector<at::Tensor> kernels;
  for (int i = 0; std::cmp_less(i, convs_.size()); ++i) {
    if (IsHidden(i)) kernels.push_back(convs_[i].kernel);
  }
  return kernels;
}

std::vector<at::Tensor> Network::OtherParameters() const {
  std::vector<at::Tensor> parameters;
  for (int i = 0; std::cmp_less(i, convs_.size()); ++i) {
    const Conv& conv = convs_[i];
    if (!conv.kernel.defined()) continue;
    if (!IsHidden(i)) parameters.push_back(conv.kernel);
    parameters.push_back(conv.bias);
    if (conv.scale.defined()) parameters.push_back(conv.scale);
  }
  return parameters;
}

std::vector<at::Tensor> Network::State() const {
  std::vector<at::Tensor> state;
  for (const Conv& conv : convs_) {
    for (const at::Tensor& tensor :
         {conv.kernel, conv.bias, conv.scale, conv.mean, conv.variance}) {
      if (tensor.defined()) state.push_back(tensor);
    }
  }
  return state;
}

Graph Network::ToGraph() const {
  Graph graph = graph_;
  for (size_t i = 0; i < convs_.size(); ++i) {
    const Conv& conv = convs_[i];
    graph.layers[i].weights = {ToValues(conv.kernel), ToValues(conv.bias), ToValues(conv.scale),
                               ToValues(conv.mean), ToValues(conv.variance)};
  }
  return graph;
}

}  // namespace beltwatch::nn
