#include "beltwatch/graph/enhancers.h"

#include <algorithm>
#include <cmath>

namespace beltwatch {
namespace {

constexpr Activation kLeaky = Activation::kLeakyFifth;
constexpr Activation kRelu = Activation::kRelu;
constexpr Activation kLinear = Activation::kLinear;
constexpr Activation kSigmoid = Activation::kLogistic;

constexpr float kLeastFloor = 0.005F;  // A gain of 200.

class EnhancerBuilder {
 public:
  explicit EnhancerBuilder(float width) : width_(width) {}

  Graph Kind(bool plus) {
    const auto [reflectance, light] = KindDecomposition();
    int x = graph_.Concat({light, Input(layer::kRatio, 1)});
    for (int i = 0; i < 3; ++i) x = Conv(x, Wide(32), 3, kLeaky);
    const int adjusted = Named(layer::kAdjusted, Affine(Conv(x, 1, 3, kLeaky), 1, 0, kSigmoid));
    x = plus ? AttentiveRestorer(reflectance, light) : UNetRestorer(reflectance, light);
    const int restored = Named(layer::kRestored, Conv(x, 3, 3, kSigmoid));
    Named(layer::kEnhanced, Join(Op::kMultiply, restored, adjusted));
    return graph_;
  }

  Graph RetinexNet() {
    int x = Conv(graph_.Concat({Apply(Op::kChannelMax, 0), 0}), Wide(64), 9, kLinear);
    for (int i = 0; i < 5; ++i) x = Conv(x, Wide(64), 3, kRelu);
    x = Conv(x, 4, 3, kSigmoid);
    const int reflectance = Named(layer::kReflectance, graph_.Slice(x, 0, 3));
    const int light = Named(layer::kLight, graph_.Slice(x, 3, 1));

    std::vector<int> skips;
    x = Conv(graph_.Concat({reflectance, light}), Wide(64), 3, kLinear);
    for (int i = 0; i < 3; ++i) {
      skips.push_back(x);
      x = Conv(x, Wide(64), 3, kRelu, 2);
    }
    std::vector<int> sums;
    for (int level = 2; level >= 0; --level) {
      x = graph_.Add(Conv(graph_.Upsample(x, 2), Wide(64), 3, kRelu), skips[level]);
      sums.push_back(level == 0 ? x : graph_.Upsample(x, 1 << level));
    }
    x = Conv(Conv(graph_.Concat(sums), Wide(64), 1, kLinear), 1, 3, kLinear);
    Named(layer::kEnhanced, Join(Op::kMultiply, reflectance, Named(layer::kAdjusted, x)));
    return graph_;
  }

  Graph Live() {
    const auto [coarse_floor, coarse_slope] = CoarseLight();
    const int floor = Named(layer::kFloor, Join(Op::kResize, coarse_floor, 0));
    const int slope = Named(layer::kSlope, Join(Op::kResize, coarse_slope, 0));
    const int light = graph_.Add(floor, Join(Op::kMultiply, slope, 0));
    const int lifted = Named(layer::kLifted, Join(Op::kDivide, 0, light));

    // The denoiser works at half size, and its say shrinks to nothing where the picture was lit.
    const int told = Conv(graph_.Part({layer::kScene}, {}).inputs[0], Wide(32), 1, kRelu);
    int half = Conv(lifted, Wide(16), 4, kLinear, 2);
    half = Conv(Join(Op::kAdd, half, Conv(told, Wide(16), 1, kLinear), kRelu), Wide(16), 3, kRelu);
    half = Conv(Join(Op::kMultiply, half, Conv(told, Wide(16), 1, kSigmoid)), Wide(16), 3, kRelu);
    const int correction = Join(Op::kMultiply, Up(half, 3, kLinear, true), Affine(floor, 1, -1));
    Named(layer::kEnhanced, graph_.Add(lifted, correction));
    return graph_;
  }

 private:
  int Wide(int channels) const {
    return 16 *
           std::max(static_cast<int>(std::lround(static_cast<float>(channels) * width_ / 16)), 1);
  }

  int Named(std::string_view name, int index) {
    graph_.layers[index].name = name;
    return index;
  }

  int Input(std::string_view name, int channels) {
    return Named(name, graph_.Append({.channels = channels}));
  }
  int Apply(Op op, int x, Activation activation = kLinear) {
    return graph_.Append({.op = op, .inputs = {x}, .activation = activation});
  }
  int Join(Op op, int a, int b, Activation activation = kLinear) {
    return graph_.Append({.op = op, .inputs = {a, b}, .activation = activation});
  }
  int Affine(int x, float gain, float offset, Activation activation = kLinear) {
    return graph_.Append({.op = Op::kAffine,
                          .inputs = {x},
                          .activation = activation,
                          .gain = gain,
                          .offset = offset});
  }
  int Pool(int x, int side) {
    return graph_.Append({.op = Op::kMaxPool, .inputs = {x}, .kernel = side, .stride = side});
  }

  // Padded as TensorFlow pads: any odd pixel goes after.
  int Conv(int x, int channels, int kernel, Activation activation, int stride = 1,
           bool bias = true) {
    const int padding = kernel - stride;
    return graph_.Append({.op = Op::kConv,
                          .inputs = {x},
                          .channels = channels,
                          .kernel = kernel,
                          .stride = stride,
                          .pad_before = padding / 2,
                          .pad_after = padding - padding / 2,
                          .activation = activation,
                          .bias = bias});
  }

  int Up(int x, int channels, Activation activation, bool bias) {
    return graph_.Append({.op = Op::kTransposedConv,
                          .inputs = {x},
                          .channels = channels,
                          .kernel = 2,
                          .stride = 2,
                          .activation = activation,
                          .bias = bias});
  }

  int UpAndJoin(int x, int skip) {
    return graph_.Concat({Up(x, graph_.layers[skip].channels, kLinear, false), skip});
  }

  std::pair<int, int> KindDecomposition() {
    const int a = Conv(0, Wide(32), 3, kLeaky);
    const int b = Conv(Pool(a, 2), Wide(64), 3, kLeaky);
    const int c = Conv(Pool(b, 2), Wide(128), 3, kLeaky);
    const int d = Conv(UpAndJoin(c, b), Wide(64), 3, kLeaky);
    const int e = Conv(UpAndJoin(d, a), Wide(32), 3, kLeaky);
    const int reflectance = Named(layer::kReflectance, Conv(e, 3, 1, kSigmoid));
    const int joined = graph_.Concat({Conv(a, Wide(32), 3, kLeaky), e});
    return {reflectance, Named(layer::kLight, Conv(joined, 1, 1, kSigmoid))};
  }

  // Multi-scale illumination attention.
  int Msia(int features, int light) {
    const int channels = graph_.layers[features].channels;
    const int gated = Join(Op::kMultiply, features, Conv(light, 1, 3, kSigmoid, 1, false));
    const auto scale = [&](int x, int kernel) {
      return Apply(Op::kBatchNorm, Conv(x, channels, kernel, kRelu), kRelu);
    };
    const auto up = [&](int x) { return Up(x, channels, kRelu, true); };
    const int full = scale(gated, 3);
    const int half = up(scale(Pool(gated, 2), 3));
    const int quarter = up(up(scale(Pool(gated, 4), 1)));
    return Conv(graph_.Concat({gated, full, half, quarter}), channels, 1, kRelu);
  }

  int AttentiveRestorer(int x, int light) {
    for (const auto& [first, second] : {std::pair(32, 64), {128, 256}, {512, 256}, {128, 64}}) {
      x = Msia(Conv(Conv(x, Wide(first), 3, kLeaky), Wide(second), 3, kLeaky), light);
    }
    return Conv(x, Wide(32), 3, kLeaky);
  }

  int UNetRestorer(int reflectance, int light) {
    const auto twice = [&](int x, int level) {
      return Conv(Conv(x, Wide(32 << level), 3, kLeaky), Wide(32 << level), 3, kLeaky);
    };
    std::vector<int> skips;
    int x = twice(graph_.Concat({reflectance, light}), 0);
    for (int level = 1; level <= 4; ++level) {
      skips.push_back(x);
      x = twice(Pool(x, 2), level);
    }
    for (int level = 3; level >= 0; --level) x = twice(UpAndJoin(x, skips[level]), level);
    return x;
  }

  // Near 1 for a picture with any colour in it, and 0 for a grey one.
  int Colourfulness(int thumbnail, int mean) {
    const int shortfall = graph_.Add(Apply(Op::kChannelMax, thumbnail), Affine(thumbnail, -1, 0));
    const int spread = Apply(Op::kChannelMax, Apply(Op::kGlobalAverage, shortfall));
    return Join(Op::kDivide, spread,
                graph_.Add(spread, Affine(Apply(Op::kChannelMax, mean), 0.05F, 0)));
  }

  // The floor and the slope.
  std::pair<int, int> CoarseLight() {
    const int thumbnail = Input(layer::kThumbnail, 3);
    // What the scene looks like at any exposure, and how bright it is, with the shadows spread out.
    const int mean = Affine(Apply(Op::kGlobalAverage, thumbnail), 1, 0.002F);
    const int scene = Join(Op::kDivide, thumbnail, graph_.Add(thumbnail, mean));
    const int level = Join(Op::kDivide, thumbnail, Affine(thumbnail, 1, 0.1F));
    const auto halve = [&](int x, int channels) {
      return graph_.Conv(x, Wide(channels), 3, 2, kRelu);
    };
    const int local = halve(halve(graph_.Concat({scene, level}), 16), 32);

    const int whole = Named(layer::kScene, Apply(Op::kGlobalAverage, halve(halve(local, 64), 96)));
    const int mixed =
        Join(Op::kAdd, local, Conv(Conv(whole, Wide(96), 1, kRelu), Wide(32), 1, kLinear), kRelu);
    const int features = graph_.Conv(mixed, Wide(32), 1, 1, kRelu);
    // A grey camera's picture must not be tinted.
    const int colourfulness = Colourfulness(thumbnail, mean);
    const auto map = [&] {
      const int tint = Join(Op::kMultiply, Conv(features, 3, 1, kLinear), colourfulness);
      return Join(Op::kAdd, tint, Conv(features, 1, 1, kLinear), kSigmoid);
    };
    const int darkness = Affine(map(), 1 - kLeastFloor, 0);
    const int freedom = Join(Op::kMultiply, map(), Join(Op::kMultiply, darkness, darkness));
    return {Named(layer::kCoarseFloor, Affine(darkness, -1, 1)),
            Named(layer::kCoarseSlope, Join(Op::kMultiply, darkness, Affine(freedom, -1, 1)))};
  }

  Graph graph_;
  float width_;
};

}  // namespace

std::optional<LearnedMethod> FindLearnedMethod(std::string_view name) {
  const auto* found = std::ranges::find(kLearnedMethodNames, name);
  if (found == kLearnedMethodNames.end()) return std::nullopt;
  return static_cast<LearnedMethod>(found - kLearnedMethodNames.begin());
}

Graph MakeEnhancerGraph(LearnedMethod method, float width) {
  EnhancerBuilder builder(width);
  if (IsKind(method)) return builder.Kind(method == LearnedMethod::kKindPlus);
  return method == LearnedMethod::kLive ? builder.Live() : builder.RetinexNet();
}

void PassColourThrough(Graph& kind_plus) {
  const GraphPart restorer = kind_plus.Part({layer::kReflectance}, {layer::kRestored});
  for (int i = restorer.outputs[0]; i != restorer.inputs[0]; i = kind_plus.layers[i].inputs[0]) {
    Layer& conv = kind_plus.layers[i];
    if (conv.op != Op::kConv) continue;
    // The last is the sigmoid's inverse, roughly. A 1x1 ends a block whose gate starts at a half.
    const bool last = i == restorer.outputs[0];
    const float gain = last ? 5 : (conv.kernel == 1 ? 2 : 1);
    const size_t taps = static_cast<size_t>(conv.kernel) * conv.kernel;
    const size_t per_channel = conv.weights.kernel.size() / conv.channels;
    std::fill_n(conv.weights.kernel.begin(), 3 * per_channel, 0);
    for (size_t c = 0; c < 3; ++c) {
      conv.weights.kernel[c * (per_channel + taps) + taps / 2] = gain;
      conv.weights.bias[c] = last ? -gain / 2 : 0;
    }
  }
}

GraphPart WholeEnhancer(const Graph& graph, LearnedMethod method) {
  if (method == LearnedMethod::kRetinexNet)
    return graph.Part({layer::kPicture}, {layer::kEnhanced});
  return graph.Part({layer::kPicture, IsKind(method) ? layer::kRatio : layer::kThumbnail},
                    {layer::kEnhanced});
}

}  // namespace beltwatch
