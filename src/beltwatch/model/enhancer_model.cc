#include "beltwatch/model/enhancer_model.h"

#include <nlohmann/json.hpp>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/model/layers_json.h"
#include "beltwatch/model/model_file.h"
#include "beltwatch/model/onnx_export.h"

namespace beltwatch {
namespace {

constexpr std::string_view kKind = "enhancer";

}  // namespace

bool IsEnhancerModel(const std::filesystem::path& path) { return IsModelOfKind(path, kKind); }

EnhancerModel ReadEnhancerModel(const std::filesystem::path& path) {
  EnhancerModel model;
  ReadModelFile(path, kKind, [&](const std::string& description, const LoadWeights& load_weights) {
    const auto json = nlohmann::json::parse(description);
    const std::string name = json.at("method");
    const std::optional<LearnedMethod> method = FindLearnedMethod(name);
    if (!method) throw Error("unknown method {:?}", name);
    model = {*method, ParseLayers(json.at("layers")), json.at("provenance")};
    load_weights(model.graph);
    model.graph.CheckWeights();
    model.graph.LayersOf(WholeEnhancer(model.graph, model.method));
  });
  return model;
}

void WriteEnhancerModel(const std::filesystem::path& path, const EnhancerModel& model) {
  model.graph.CheckWeights();
  const nlohmann::json json = {{"method", NameOf(model.method)},

                               {"provenance", model.provenance},
                               {"layers", LayersJson(model.graph)}};
  const std::string description =
      json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const std::string onnx = ExportOnnxPart(model.graph, WholeEnhancer(model.graph, model.method));
  WriteFile(path, EncodeModelFile(onnx, kKind, description, model.graph), Flush::kYes);
}

}  // namespace beltwatch
