#pragma once

#include <optional>
#include <span>
#include <vector>

#include "beltwatch/core/camera_settings.h"
#include "beltwatch/core/frame.h"
#include "beltwatch/detect/detector.h"
#include "beltwatch/enhance/enhancer.h"
#include "beltwatch/pipeline/context_keeper.h"
#include "beltwatch/track/tracker.h"

namespace beltwatch {

struct PipelineOptions {
  std::optional<float> min_score;  // The detector's own thresholds otherwise.
  bool track = true;               // Off for unrelated pictures.
  int threads = 1;                 // For frames given together.
  bool consecutive = false;        // The frames follow one another, although they are not tracked.
};

struct FrameResult {
  std::vector<Detection> detections;  // In the frame's pixels, best first.
  TrackUpdate tracks;
};

// The one frame path: belt view, enhance, detect, track. It is synchronous and does no I/O.
// One thread at a time may use it; many pipelines may share a detector, which must outlive them.
class Pipeline {
 public:
  // Loads the camera's enhancer, or else the detector's. Throws Error if there is no such one.
  Pipeline(const Detector& detector, const CameraSettings& camera,
           const PipelineOptions& options = {});

  FrameResult Process(const Frame& frame);

  // The same results as frame by frame, sooner: the frames are searched side by side, and only
  // tracked in turn.
  std::vector<FrameResult> Process(std::span<const Frame> frames);

  // The events whose objects are still in view, at the end of the input.
  std::vector<Event> Finish() { return tracker_.Finish(); }

 private:
  struct Look {
    std::optional<BeltView> view;
    cv::Mat rgb;
    Thumbnail thumbnail;
    std::optional<ViewContext> context;
    std::vector<Detection> detections;
  };

  Look Render(const Frame& frame) const;
  void Search(Look& look) const;
  std::vector<Look> LookAt(std::span<const Frame> frames);

  const Detector& detector_;
  std::shared_ptr<const Enhancer> enhancer_;  // Or none.
  std::optional<BeltCorners> corners_;
  PipelineOptions options_;
  std::vector<float> thresholds_;  // By class.
  Tracker tracker_;
  std::optional<ContextKeeper> contexts_;  // For a detector that wants them.
};

}  // namespace beltwatch
