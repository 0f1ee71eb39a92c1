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
      thresholds_(options.min_score ? std::vector(detector.classes().size(), *options.min_score)
                                    : detector.thresholds()),
      tracker_(camera, detector.classes(), thresholds_) {
  if (detector.wants_context()) contexts_.emplace(camera, options.track || options.consecutive);
}

Pipeline::Look Pipeline::Render(const Frame& frame) const {
  Look look{BeltView(frame.size(), contexts_ ? std::nullopt : corners_, detector_.input())};
  look.rgb = look.view->Render(frame);
  if (options_.track) look.thumbnail = Thumbnail::Of(look.rgb, look.view->crop(), frame.time);
  return look;
}

void Pipeline::Search(Look& look) const {
  const cv::Mat rgb = std::move(look.rgb);
  const cv::Mat seen = enhancer_ ? enhancer_->Enhance(rgb) : rgb;
  const float min_score =
      (options_.track ? Tracker::kWeakShare : 1) * std::ranges::min(thresholds_);
  look.detections = look.context ? detector_.DetectInContext(seen, *look.context, min_score)
                                 : detector_.Detect(seen, min_score);
  std::erase_if(look.detections,
                [&](const Detection& found) { return !look.view->Shows(found.box.center()); });
  for (Detection& found : look.detections) found.box = look.view->ImageFromView(found.box);
}

std::vector<Pipeline::Look> Pipeline::LookAt(std::span<const Frame> frames) {
  std::vector<Look> looks(frames.size());
  const auto side_by_side = [&](const std::function<void(size_t)>& job) {
    ParallelFor(frames.size(), job, options_.threads);
  };
  if (!contexts_) {
    side_by_side([&](size_t i) { Search(looks[i] = Render(frames[i])); });
    return looks;
  }
  side_by_side([&](size_t i) { looks[i] = Render(frames[i]); });
  for (size_t i = 0; i < frames.size(); ++i) {
    looks[i].context = contexts_->Next(frames[i], looks[i].rgb);
  }
  side_by_side([&](size_t i) { Search(looks[i]); });
  return looks;
}

std::vector<FrameResult> Pipeline::Process(std::span<const Frame> frames) {
  std::vector<Look> looks = LookAt(frames);
  std::vector<FrameResult> results(frames.size());
  for (size_t i = 0; i < frames.size(); ++i) {
    std::vector<Detection>& detections = looks[i].detections;
    if (options_.track)
      results[i].tracks = tracker_.Update(frames[i], looks[i].thumbnail, detections);
    std::erase_if(detections, [&](const Detection& found) {
      return found.score < thresholds_.at(found.class_id);
    });
    results[i].detections = std::move(detections);
  }
  return results;
}

FrameResult Pipeline::Process(const Frame& frame) {
  return std::move(Process({&frame, 1}).front());
}

}  // namespace beltwatch
