#pragma once

#include "beltwatch/core/camera_settings.h"
#include "beltwatch/detect/view_context.h"
#include "beltwatch/imaging/belt_view.h"
#include "beltwatch/track/travel_meter.h"

namespace beltwatch {

// Remembers one camera's last view, for a detector that wants a view's context.
class ContextKeeper {
 public:
  // `consecutive` is false for unrelated pictures, which are never compared.
  ContextKeeper(CameraSettings camera, bool consecutive)
      : camera_(std::move(camera)), consecutive_(consecutive) {}

  // Takes each frame in turn, with `view`, a picture of the whole of it.
  ViewContext Next(const Frame& frame, const cv::Mat& view);

 private:
  CameraSettings camera_;
  bool consecutive_;
  cv::Size picture_;
  cv::Mat previous_;
  // The tracker's own meter runs only after the detector, and not at all for `detect`.
  TravelMeter meter_{std::nullopt};
};

}  // namespace beltwatch
