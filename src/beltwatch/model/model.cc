#include "beltwatch/model/model.h"

#include <onnx/onnx_pb.h>

#include <cstring>

#include "beltwatch/core/checksum.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/model/description.h"
#include "beltwatch/model/onnx_export.h"
#include "beltwatch/model/onnx_writer.h"

namespace beltwatch {
namespace {

constexpr const char* kFormatKey = "beltwatch.format";
constexpr const char* kDescriptionKey = "beltwatch.detector";
constexpr const char* kChecksumKey = "beltwatch.crc32";
constexpr size_t kMaxFileBytes = 2'000'000'000;  // Protocol Buffers stop at 2 GiB.

constexpr std::array<std::pair<const char*, std::vector<float> ConvWeights::*>, 5> kWeightFields = {
    {{"kernel", &ConvWeights::kernel},
     {"bias", &ConvWeights::bias},
     {"scale", &ConvWeights::scale},
     {"mean", &ConvWeights::mean},
     {"variance", &ConvWeights::variance}}};

std::string WeightName(size_t layer, const char* field) {
  return fmt::format("beltwatch.layer{}.{}", layer, field);
}

void AddMetadata(onnx::ModelProto& file, const char* key, const std::string& value) {
  onnx::StringStringEntryProto* entry = file.add_metadata_props();
  entry->set_key(key);
  entry->set_value(value);
}

const std::string* FindMetadata(const onnx::ModelProto& file, const char* key) {
  for (const auto& entry : file.metadata_props()) {
    if (entry.key() == key) return &entry.value();
  }
  return nullptr;
}

// Protocol Buffers merge messages laid end to end, so these bytes add one last metadata entry.
// Their length does not depend on `body`.
std::string ChecksumTrailer(std::string_view body) {
  onnx::ModelProto trailer;
  AddMetadata(trailer, kChecksumKey, Checksum(body));
  return trailer.SerializeAsString();
}

void CheckModel(const DetectorModel& model) {
  try {
    model.graph.CheckComplete(static_cast<int>(model.classes.size()));
  } catch (const std::invalid_argument& error) {
    throw Error("{}", error.what());
  }
  CheckInputShape(model.input, model.graph);
  if (model.classes.empty()) throw Error("the model has no classes");
}

void ReadWeights(const onnx::GraphProto& stored, Graph& graph) {
  std::map<std::string_view, std::string_view> tensors;
  for (const auto& tensor : stored.initializer()) tensors[tensor.name()] = tensor.raw_data();
  for (size_t i = 0; i < graph.layers.size(); ++i) {
    for (const auto& [name, field] : kWeightFields) {
      const auto found = tensors.find(WeightName(i, name));
      if (found == tensors.end() || found->second.size() < sizeof(float)) continue;
      std::vector<float>& values = graph.layers[i].weights.*field;
      values.resize(found->second.size() / sizeof(float));
      std::memcpy(values.data(), found->second.data(), values.size() * sizeof(float));
    }
  }
}

DetectorModel DecodeModel(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  onnx::ModelProto file;
  if (!file.ParseFromString(bytes)) throw Error("damaged or truncated, or not an ONNX model");
  const std::string* version = FindMetadata(file, kFormatKey);
  if (version == nullptr) throw Error("not a beltwatch model; train or import one");
  if (*version != std::to_string(kModelFormat)) {
    throw Error("has model format {:?}, and this release reads format {}", *version, kModelFormat);
  }
  const std::string_view body = bytes.substr(0, bytes.size() - ChecksumTrailer("").size());
  if (!bytes.ends_with(ChecksumTrailer(body))) throw Error("damaged: the checksum does not match");
  const std::string* description = FindMetadata(file, kDescriptionKey);
  if (description == nullptr) throw Error("not a detector");

  DetectorModel model = ParseDescription(*description);
  ReadWeights(file.graph(), model.graph);
  CheckModel(model);
  return model;
}

}  // namespace

std::string EncodeModel(const DetectorModel& model) {
  CheckModel(model);
  onnx::ModelProto file;
  if (!file.ParseFromString(ExportOnnx(model.graph, model.int8_ranges))) {
    throw Error("the network is too large for an ONNX file");
  }
  AddMetadata(file, kFormatKey, std::to_string(kModelFormat));
  AddMetadata(file, kDescriptionKey, Describe(model));
  OnnxWriter writer(file.mutable_graph());
  for (size_t i = 0; i < model.graph.layers.size(); ++i) {
    for (const auto& [name, field] : kWeightFields) {
      const std::vector<float>& values = model.graph.layers[i].weights.*field;
      if (!values.empty()) writer.Constant(WeightName(i, name), values);
    }
  }
  std::string bytes = file.SerializeAsString();
  bytes += ChecksumTrailer(bytes);
  return bytes;
}

DetectorModel ReadModel(const std::filesystem::path& path) {
  const std::string bytes = ReadFile(path, kMaxFileBytes);
  try {
    return DecodeModel(bytes);
  } catch (const std::exception& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

void WriteModel(const std::filesystem::path& path, const DetectorModel& model) {
  WriteFile(path, EncodeModel(model), Flush::kYes);
}

}  // namespace beltwatch
