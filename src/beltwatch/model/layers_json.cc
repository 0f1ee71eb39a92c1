#include "beltwatch/model/layers_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "beltwatch/core/error.h"

namespace beltwatch {
namespace {

template <typename Enum, size_t N>
Enum Named(const std::array<std::string_view, N>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Error("unknown kind of layer {:?}", name);
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

// nlohmann_json finds these by name.
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)
void to_json(nlohmann::json& json, Op op) { json = kOpNames[static_cast<size_t>(op)]; }
void from_json(const nlohmann::json& json, Op& op) { op = Named<Op>(kOpNames, json); }
void to_json(nlohmann::json& json, Activation activation) {
  json = kActivationNames[static_cast<size_t>(activation)];
}
void from_json(const nlohmann::json& json, Activation& activation) {
  activation = Named<Activation>(kActivationNames, json);
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(LayerSpec, op, inputs, channels, kernel, stride,
                                                pad_before, pad_after, groups, first_channel,
                                                batch_norm, activation, bias, gain, offset, name)
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

nlohmann::json LayersJson(const Graph& graph) {
  nlohmann::json layers = std::vector<LayerSpec>(graph.layers.begin() + 1, graph.layers.end());
  // Few layers use these.
  const nlohmann::json plain = LayerSpec();
  for (nlohmann::json& layer : layers) {
    for (const char* key : {"bias", "gain", "offset", "name"}) {
      if (layer[key] == plain[key]) layer.erase(key);
    }
  }
  return layers;
}

Graph ParseLayers(const nlohmann::json& layers) {
  Graph graph;
  for (const auto& layer : layers) graph.Append(layer.get<LayerSpec>());
  return graph;
}

}  // namespace beltwatch
