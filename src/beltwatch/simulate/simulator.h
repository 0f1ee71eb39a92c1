#pragma once

#include "beltwatch/media/source.h"
#include "beltwatch/simulate/disturbances.h"
#include "beltwatch/simulate/motion.h"
#include "beltwatch/simulate/renderer.h"

namespace beltwatch {

// A synthetic belt with known truth. The same options give the same frames.
class Simulator : public Source {
 public:
  // Throws Error for options that CheckSimulatorOptions refuses.
  explicit Simulator(const SimulatorOptions& options = {});

  std::optional<Frame> Next() override;
  std::string origin() const override;
  double fps() const override { return options_.fps; }

  std::int64_t frame_count() const;

  // The belt's edges over the stretch in view, its width and that stretch's length.
  CameraSettings camera() const { return scene_.Settings(); }

  // Metres moved between frame 0 and `frame`: positive from the near corners toward the far.
  double TravelAt(std::int64_t frame) const;

  // All the clip's objects in order of time. Each seeded one enters and leaves within the clip.
  const std::vector<SimulatedObject>& objects() const { return objects_; }

  // Of the frame that Next last returned: the objects in it, and its pixels as CV_8UC3 RGB.
  const std::vector<Sighting>& sightings() const { return sightings_; }
  const cv::Mat& picture() const { return picture_; }

 private:
  void ScheduleObjects();
  // Returns the ids of those that are wedged.
  std::vector<int> UpdateBodies(double time_s, double travel_m);

  SimulatorOptions options_;
  Scene scene_;
  BeltMotion motion_;
  Renderer renderer_;
  Sensor sensor_;
  Disturbances disturbances_;
  std::vector<SimulatedObject> objects_;

  std::int64_t next_frame_ = 0;
  size_t next_object_ = 0;
  std::vector<Body> bodies_;  // Only those in or near the view.
  std::vector<Sighting> sightings_;
  cv::Mat picture_;
};

}  // namespace beltwatch
