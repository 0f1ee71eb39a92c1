#include "beltwatch/model/description.h"

#include <nlohmann/json.hpp>

#include "beltwatch/model/layers_json.h"

namespace beltwatch {
// nlohmann_json finds these by name.
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Anchor, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Head, layer, anchors, scale_xy, squared_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputShape, width, height, keep_aspect, multiple)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ValueRange, least, most)
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

std::string Describe(const DetectorModel& model) {
  nlohmann::json json = {{"classes", model.classes},
                         {"input", model.input},
                         {"score_threshold", model.score_threshold},
                         {"nms_threshold", model.nms_threshold},
                         {"int8_ranges", model.int8_ranges},
                         {"provenance", model.provenance},
                         {"layers", LayersJson(model.graph)},
                         {"heads", model.graph.heads}};
  if (model.enhance != "none") json["enhance"] = model.enhance;
  if (!model.class_thresholds.empty()) json["class_thresholds"] = model.class_thresholds;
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
  model.enhance = json.value("enhance", model.enhance);
  model.class_thresholds = json.value("class_thresholds", model.class_thresholds);
  model.graph = ParseLayers(json.at("layers"));
  json.at("heads").get_to(model.graph.heads);
  return model;
}

}  // namespace beltwatch
