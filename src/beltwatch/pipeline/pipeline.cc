#include "beltwatch/pipeline/pipeline.h"

#include "beltwatch/core/parallel.h"
#include "beltwatch/enhance/load_enhancer.h"

namespace beltwatch {

Pipeline::Pipeline(const Detector& detector, const CameraSettings& camera,
                   const PipelineOptions& options)
    : detector_(detector),
      enhancer_(LoadEnhancer(camera.enhance.empty() ? detector.enhance() : camera.enhance)),
      corners_(camera.belt_corners),
      options_(options),
      threshold_(options.min_score.value_or(detector.threshold())),
      tracker_(camera, detector.classes(), threshold_) {}

Pipeline::Look Pipeline::LookAt(const Frame& frame) const {
  const BeltView view(frame.size(), corners_, detector_.input());
  const cv::Mat rgb = view.Render(frame);
  const cv::Mat seen = enhancer_ ? enhancer_->Enhance(rgb) : rgb;
  Look look{detector_.Detect(seen, options_.track ? Tracker::kWeakShare * threshold_ : threshold_)};
  std::erase_if(look.detections,
                [&](const Detection& found) { return !view.Shows(found.box.center()); });
  for (Detection& found : look.detections) found.box = view.ImageFromView(found.box);
  if (options_.track) look.thumbnail = Thumbnail::Of(rgb, view.crop(), frame.time);
  return look;
}

std::vector<FrameResult> Pipeline::Process(std::span<const Frame> frames) {
  std::vector<Look> looks(frames.size());
  ParallelFor(frames.size(), [&](size_t i) { looks[i] = LookAt(frames[i]); }, options_.threads);

  std::vector<FrameResult> results(frames.size());
  for (size_t i = 0; i < frames.size(); ++i) {
    auto& [detections, thumbnail] = looks[i];
    if (options_.track) results[i].tracks = tracker_.Update(frames[i], thumbnail, detections);
    std::erase_if(detections, [&](const Detection& found) { return found.score < threshold_; });
    results[i].detections = std::move(detections);
  }
  return results;
}

FrameResult Pipeline::Process(const Frame& frame) {
  return std::move(Process({&frame, 1}).front());
}

}  // namespace beltwatch
