#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

namespace beltwatch {

// An input or output of a network for one picture, as [channel][row][column].
struct FeatureMap {
  std::string name;
  cv::Size size;
  std::span<const float> values;
  std::shared_ptr<const void> owner;  // Keeps `values` alive.
};

// Runs an exported network on the CPU. A call uses one core and any number may run at once:
// a picture for each core gets more done than several cores for each picture.
class Engine {
 public:
  // Takes a serialised ONNX model. Throws Error if it cannot be run.
  explicit Engine(const std::string& onnx);
  ~Engine();

  // `rgb` is a continuous CV_8UC3 picture. The results must not outlive the engine.
  std::vector<FeatureMap> Run(const cv::Mat& rgb) const;

  // For a network whose inputs are float planes, in their order.
  std::vector<FeatureMap> Run(std::span<const FeatureMap> inputs) const;

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace beltwatch
