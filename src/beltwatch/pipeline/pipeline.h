#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "beltwatch/core/camera_settings.h"
#include "beltwatch/core/frame.h"
#include "beltwatch/detect/detector.h"

namespace beltwatch {

struct PipelineOptions {
  std::optional<float> min_score;
  bool track = true;
  int threads = 1;
};

struct FrameResult {
  std::vector<Detection> detections;
};

class Pipeline {
 public:
  Pipeline(const Detector& detector, CameraSettings camera, const PipelineOptions& options = {})
      : detector_(detector), camera_(std::move(camera)), options_(options) {}

  FrameResult Process(const Frame& frame);

 private:
  const Detector& detector_;
  CameraSettings camera_;
  PipelineOptions options_;
};

}  // namespace beltwatch
