#pragma once

#include "beltwatch/detect/detector.h"
#include "beltwatch/engine/engine.h"
#include "beltwatch/model/model.h"

namespace beltwatch {

// The boxes in one head's raw output whose objectness times class probability is at least
// `min_score`, in the pixels of an input of size `input` and before suppression.
std::vector<Detection> DecodeHead(const Head& head, const FeatureMap& output, cv::Size input,
                                  float min_score);

class YoloDetector : public Detector {
 public:
  explicit YoloDetector(const DetectorModel& model);

  std::vector<Detection> Detect(const cv::Mat& view, float min_score) const override;

 private:
  Engine engine_;
  std::vector<Head> heads_;
  float nms_threshold_;
};

}  // namespace beltwatch
