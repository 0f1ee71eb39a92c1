#pragma once

#include "beltwatch/detect/detector.h"
#include "beltwatch/detect/template_model.h"

namespace beltwatch {

// Template matching, screening by frame difference and area, then texture and an MLP.
class TemplateDetector : public Detector {
 public:
  explicit TemplateDetector(TemplateModel model);

  // As for a still that no enhancer has touched.
  std::vector<Detection> Detect(const cv::Mat& view, float min_score) const override;

  bool wants_context() const override { return true; }
  std::vector<Detection> DetectInContext(const cv::Mat& view, const ViewContext& context,
                                         float min_score) const override;

 private:
  TemplateModel model_;
  TemplateSearch search_;
};

}  // namespace beltwatch
