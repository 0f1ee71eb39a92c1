#include "beltwatch/model/model.h"

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/model/description.h"
#include "beltwatch/model/model_file.h"
#include "beltwatch/model/onnx_export.h"

namespace beltwatch {
namespace {

constexpr std::string_view kKind = "detector";

void CheckModel(const DetectorModel& model) {
  try {
    model.graph.CheckComplete(static_cast<int>(model.classes.size()));
  } catch (const std::invalid_argument& error) {
    throw Error("{}", error.what());
  }
  CheckInputShape(model.input, model.graph);
  if (model.classes.empty()) throw Error("the model has no classes");
  if (!model.class_thresholds.empty() && model.class_thresholds.size() != model.classes.size()) {
    throw Error("the model does not have a threshold for each class");
  }
}

}  // namespace

std::string EncodeModel(const DetectorModel& model) {
  CheckModel(model);
  return EncodeModelFile(ExportOnnx(model.graph, model.int8_ranges), kKind, Describe(model),
                         model.graph);
}

DetectorModel ReadModel(const std::filesystem::path& path) {
  DetectorModel model;
  ReadModelFile(path, kKind, [&](const std::string& description, const LoadWeights& load_weights) {
    model = ParseDescription(description);
    load_weights(model.graph);
    CheckModel(model);
  });
  return model;
}

void WriteModel(const std::filesystem::path& path, const DetectorModel& model) {
  WriteFile(path, EncodeModel(model), Flush::kYes);
}

}  // namespace beltwatch
