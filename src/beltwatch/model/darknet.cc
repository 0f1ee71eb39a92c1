#include "beltwatch/model/darknet.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <optional>
#include <utility>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/model/darknet_cfg.h"

namespace beltwatch {
namespace {

constexpr size_t kMaxCfgBytes = 1 << 20;
constexpr size_t kMaxWeightsBytes = 950'000'000;  // A model file holds them twice, within 2 GB.

std::int64_t NumbersIn(const Graph& graph, int layer) {
  const Layer& conv = graph.layers[layer];
  if (conv.op != Op::kConv) return 0;
  return static_cast<std::int64_t>(graph.KernelSize(layer)) +
         std::int64_t{conv.channels} * (conv.batch_norm ? 4 : 1);
}

// Three small version numbers, then a count of pictures that grew to 64 bits in version 0.2.
std::optional<size_t> HeaderSize(std::string_view start) {
  std::array<std::uint32_t, 3> version{};
  if (start.size() < sizeof version) return std::nullopt;
  std::memcpy(version.data(), start.data(), sizeof version);
  if (std::ranges::max(version) > 1000) return std::nullopt;
  return version[0] * 10 + version[1] >= 2 ? 20 : 16;
}

}  // namespace

DetectorModel ReadDarknetCfg(const std::filesystem::path& path) {
  return ParseDarknetCfg(ReadFile(path, kMaxCfgBytes), path.string());
}

DarknetWeights::DarknetWeights(std::filesystem::path path)
    : path_(std::move(path)), bytes_(ReadFile(path_, kMaxWeightsBytes)) {
  header_size_ = HeaderSize(bytes_).value_or(bytes_.size());
  if (bytes_.size() <= header_size_) {
    throw Error("{}: not a Darknet weights file", path_.string());
  }
}

bool DarknetWeights::Recognise(const std::filesystem::path& path) {
  std::string start(16, '\0');
  return std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) &&
         HeaderSize(start);
}

std::int64_t DarknetWeights::Surplus(const Graph& graph) const {
  auto surplus = static_cast<std::int64_t>((bytes_.size() - header_size_) / sizeof(float));
  for (int i = 0; std::cmp_less(i, graph.layers.size()); ++i) surplus -= NumbersIn(graph, i);
  return surplus;
}

bool DarknetWeights::IsBackboneOf(const Graph& graph) const {
  std::int64_t left = Surplus(Graph());
  for (int i = 0; i < graph.heads.front().layer && left > 0; ++i) left -= NumbersIn(graph, i);
  return left == 0;
}

void DarknetWeights::LoadInto(Graph& graph, bool allow_backbone) const {
  const auto stray = static_cast<std::int64_t>(bytes_.size() % sizeof(float));
  if (stray != 0 || !(Surplus(graph) == 0 || (allow_backbone && IsBackboneOf(graph)))) {
    throw Error(
        "{}: has the wrong length: {} bytes, where this network's weights take {}{}",
        path_.string(), bytes_.size(), std::ssize(bytes_) - stray - 4 * Surplus(graph),
        stray == 0 && IsBackboneOf(graph) ? "; it is a backbone, for `train detector --from`" : "");
  }
  size_t offset = header_size_;
  const auto take = [&](size_t count) {
    std::vector<float> values(count);
    std::memcpy(values.data(), bytes_.data() + offset, count * sizeof(float));
    offset += count * sizeof(float);
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
      throw Error("{}: is damaged: it holds NaN or infinite weights", path_.string());
    }
    return values;
  };
  for (int i = 0; offset < bytes_.size(); ++i) {
    Layer& layer = graph.layers[i];
    if (layer.op != Op::kConv) continue;
    layer.weights.bias = take(layer.channels);
    if (layer.batch_norm) {
      layer.weights.scale = take(layer.channels);
      layer.weights.mean = take(layer.channels);
      layer.weights.variance = take(layer.channels);
    }
    layer.weights.kernel = take(graph.KernelSize(i));
  }
}

}  // namespace beltwatch
