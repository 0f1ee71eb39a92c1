#include "beltwatch/model/description.h"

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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayerSpec, op, inputs, channels, kernel, stride, pad_before,
                                   pad_after, groups, first_channel, batch_norm, activation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Anchor, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Head, layer, anchors, scale_xy, squared_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputShape, width, height, keep_aspect, multiple)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ValueRange, least, most)
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

std::string Describe(const DetectorModel& model) {
  const nlohmann::json json = {
      {"classes", model.classes},
      {"input", model.input},
      {"score_threshold", model.score_threshold},
      {"nms_threshold", model.nms_threshold},
      {"int8_ranges", model.int8_ranges},
      {"provenance", model.provenance},
      {"layers", std::vector<LayerSpec>(model.graph.layers.begin() + 1, model.graph.layers.end())},
      {"heads", model.graph.heads}};
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

DetectorModel ParseDescription(const std::string& text) {
  const auto json = nlohmann::json::parse(text);
  DetectorModel model;
  json.at("classes").get_to(model.classes);
  json.at("input").get_to(model.input);
  json.at("score_threshold").get_to(model.score_threshold);
  json.at("nms_threshold").get_to(model.nms_threshold);
  json.at("int8_ranges").get_to(model.int8_ranges);
  json.at("provenance").get_to(model.provenance);
  for (const auto& layer : json.at("layers")) model.graph.Append(layer.get<LayerSpec>());
  json.at("heads").get_to(model.graph.heads);
  return model;
}

}  // namespace beltwatch
