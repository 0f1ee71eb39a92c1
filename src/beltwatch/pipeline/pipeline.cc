#include "beltwatch/pipeline/pipeline.h"

namespace beltwatch {

FrameResult Pipeline::Process(const Frame& frame) {
  const BeltView view(frame.size(), camera_.belt_corners, detector_.input());
  FrameResult result{
      detector_.Detect(view.Render(frame), options_.min_score.value_or(detector_.threshold()))};
  std::erase_if(result.detections,
                [&](const Detection& found) { return !view.Shows(found.box.center()); });
  for (Detection& found : result.detections) found.box = view.ImageFromView(found.box);
  return result;
}

}  // namespace beltwatch
