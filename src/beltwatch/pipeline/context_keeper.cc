#include "beltwatch/pipeline/context_keeper.h"

#include <opencv2/core.hpp>

#include "beltwatch/track/object_size.h"

namespace beltwatch {

ViewContext ContextKeeper::Next(const Frame& frame, const cv::Mat& view) {
  const Box whole_view = Box::Of(view.size());
  const Box whole_frame = Box::Of(frame.size());
  const auto in_frame = [=](const Box& box) { return Remap(box, whole_view, whole_frame); };
  const std::optional<BeltCorners>& corners = camera_.belt_corners;

  ViewContext context{view};
  if (corners) {
    context.on_belt = [in_frame, belt = BeltView(frame.size(), corners, {})](cv::Point2f point) {
      return belt.Shows(belt.ViewFromImage(in_frame(Box::Around(point, {}))).center());
    };
  }
  if (camera_.belt_width_mm) {
    const BeltRuler ruler(corners.value_or(kWholeFrame), frame.size(), *camera_.belt_width_mm,
                          camera_.belt_length_mm);
    context.area_mm2 = [in_frame, ruler](const Box& seen) {
      const Box box = in_frame(seen);
      const double mm_per_pixel = ruler.Read(box).side_mm / std::max(box.width(), box.height());
      return box.area() * mm_per_pixel * mm_per_pixel;
    };
  }
  if (!consecutive_) return context;

  if (std::exchange(picture_, frame.size()) != frame.size()) {
    meter_ = TravelMeter(corners ? std::optional(BeltGeometry(*corners, picture_)) : std::nullopt);
  }
  const BeltMovement motion = meter_.Measure(Thumbnail::Of(view, {{}, picture_}, frame.time));
  // On a belt at rest nothing changes, and an object that lies there must still be found.
  if (motion.state == BeltState::kMoving) {
    const auto view_from_frame =
        cv::Matx33d::diag({whole_view.x2 / whole_frame.x2, whole_view.y2 / whole_frame.y2, 1});
    context.previous = previous_;
    context.now_from_before = view_from_frame * motion.now_from_before * view_from_frame.inv();
  }
  previous_ = view;
  return context;
}

}  // namespace beltwatch
