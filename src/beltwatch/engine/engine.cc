#include "beltwatch/engine/engine.h"

#include <onnxruntime_cxx_api.h>

#include <array>

#include "beltwatch/core/error.h"

namespace beltwatch {
namespace {

Ort::Env MakeEnvironment() {
  Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "beltwatch");
  environment.DisableTelemetryEvents();
  return environment;
}

Ort::SessionOptions SingleThreaded() {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  return options;
}

}  // namespace

struct Engine::Session {
  explicit Session(const std::string& onnx)
      : runtime(environment, onnx.data(), onnx.size(), SingleThreaded()),
        inputs(runtime.GetInputNames()),
        outputs(runtime.GetOutputNames()) {
    for (const std::string& name : inputs) input_names.push_back(name.c_str());
    for (const std::string& name : outputs) output_names.push_back(name.c_str());
  }

  std::vector<FeatureMap> Run(std::span<const Ort::Value> values);

  Ort::Env environment = MakeEnvironment();  // Counted; all sessions share one.
  Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  Ort::Session runtime;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<const char*> input_names;
  std::vector<const char*> output_names;
};

Engine::Engine(const std::string& onnx) {
  try {
    session_ = std::make_unique<Session>(onnx);
  } catch (const Ort::Exception& error) {
    throw Error("the network cannot be run: {}", error.what());
  }
}

Engine::~Engine() = default;

std::vector<FeatureMap> Engine::Run(const cv::Mat& rgb) const {
  CV_Assert(rgb.type() == CV_8UC3 && rgb.isContinuous());
  const std::array<std::int64_t, 4> shape = {1, rgb.rows, rgb.cols, 3};
  const Ort::Value input = Ort::Value::CreateTensor(session_->memory, rgb.data, rgb.total() * 3,
                                                    shape.data(), shape.size());
  return session_->Run({&input, 1});
}

std::vector<FeatureMap> Engine::Run(std::span<const FeatureMap> inputs) const {
  std::vector<Ort::Value> values;
  for (const FeatureMap& input : inputs) {
    const std::array<std::int64_t, 4> shape = {1, std::ssize(input.values) / input.size.area(),
                                               input.size.height, input.size.width};
    // A tensor wants a pointer to change, but inputs are only read.
    values.push_back(Ort::Value::CreateTensor(session_->memory,
                                              const_cast<float*>(input.values.data()),
                                              input.values.size(), shape.data(), shape.size()));
  }
  return session_->Run(values);
}

std::vector<FeatureMap> Engine::Session::Run(std::span<const Ort::Value> values) {
  CV_Assert(values.size() == inputs.size());
  const auto results = std::make_shared<std::vector<Ort::Value>>(
      runtime.Run(Ort::RunOptions{nullptr}, input_names.data(), values.data(), values.size(),
                  output_names.data(), output_names.size()));

  std::vector<FeatureMap> maps;
  for (size_t i = 0; i < results->size(); ++i) {
    const Ort::Value& result = (*results)[i];
    const auto info = result.GetTensorTypeAndShapeInfo();
    const auto sides = info.GetShape();
    maps.push_back({.name = outputs[i],
                    .size = {static_cast<int>(sides.at(3)), static_cast<int>(sides.at(2))},
                    .values = {result.GetTensorData<float>(), info.GetElementCount()},
                    .owner = results});
  }
  return maps;
}

}  // namespace beltwatch
