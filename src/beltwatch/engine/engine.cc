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
        input(runtime.GetInputNames().at(0)),
        outputs(runtime.GetOutputNames()) {
    for (const std::string& name : outputs) output_names.push_back(name.c_str());
  }

  Ort::Env environment = MakeEnvironment();  // Counted; all sessions share one.
  Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  Ort::Session runtime;
  std::string input;
  std::vector<std::string> outputs;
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
  const char* input_name = session_->input.c_str();
  const auto results = std::make_shared<std::vector<Ort::Value>>(
      session_->runtime.Run(Ort::RunOptions{nullptr}, &input_name, &input, 1,
                            session_->output_names.data(), session_->output_names.size()));

  std::vector<FeatureMap> maps;
  for (size_t i = 0; i < results->size(); ++i) {
    const Ort::Value& result = (*results)[i];
    const auto info = result.GetTensorTypeAndShapeInfo();
    const auto sides = info.GetShape();
    maps.push_back({.name = session_->outputs[i],
                    .size = {static_cast<int>(sides.at(3)), static_cast<int>(sides.at(2))},
                    .values = {result.GetTensorData<float>(), info.GetElementCount()},
                    .owner = results});
  }
  return maps;
}

}  // namespace beltwatch
