#pragma once

#include <span>
#include <string>
#include <vector>

#include "beltwatch/core/camera_settings.h"
#include "beltwatch/track/wedge_watch.h"

namespace beltwatch {

// All that tracking needs of a frame, apart from its detections.
struct TrackMoment {
  std::int64_t frame = 0;
  Seconds time{0};
  cv::Size picture;
  Box view;  // What the detector saw of it.
  BeltMovement motion;
  BeltRun belt;
};

struct TrackUpdate {
  BeltMovement motion;  // As this frame and the last show it, with the travel in belt lengths.
  BeltRun belt;         // Whether the belt runs, and the travel in metres.

  std::vector<TrackedBox> boxes;  // Of the events that this frame shows.
  std::vector<Event> confirmed;   // Raised in this frame. Each comes here once,
  std::vector<Event> finished;    // and here once more, complete, when its object has gone.

  // Objects that stay put while the belt runs. The id is that of the event that rode in and stuck,
  // or 0 for an object that was never seen to ride, and so is no event.
  std::vector<Event> wedged;             // Raised in this frame. Each comes here once,
  std::vector<TrackedBox> still_wedged;  // and here in every frame until it has gone for 10 s.

  Box view;  // What the detector saw of the frame.
};

// Turns one camera's detections into one event for each object.
class Tracker {
 public:
  // Detections from `threshold` up can start a track, and weaker ones, down to this share of it,
  // can continue one.
  static constexpr float kWeakShare = 0.4F;

  Tracker(CameraSettings camera, const std::vector<std::string>& classes, float threshold);
  // With a threshold for each class.
  Tracker(CameraSettings camera, std::vector<std::string> classes, std::vector<float> thresholds);

  // Takes each frame in turn, with its detections in its own pixels, best first.
  TrackUpdate Update(const Frame& frame, const Thumbnail& thumbnail,
                     std::span<const Detection> detections);

  // The same for a frame that another tracker has measured, which costs next to nothing.
  TrackUpdate Follow(const TrackMoment& moment, std::span<const Detection> detections);

  // Ends every track, as at the end of the input.
  std::vector<Event> Finish();

 private:
  std::optional<BeltGeometry> GeometryIn(cv::Size picture) const;
  void Calibrate(cv::Size picture);
  std::vector<Observation> Observe(const TrackMoment& moment,
                                   std::span<const Detection> detections) const;
  // For each sighting, the track that it continues.
  std::vector<std::optional<size_t>> Pair(const std::vector<Observation>& sightings) const;

  CameraSettings camera_;
  std::vector<std::string> classes_;
  std::vector<float> thresholds_;

  cv::Size picture_;
  TravelMeter meter_{std::nullopt};
  Odometer odometer_;
  std::optional<BeltRuler> ruler_;
  WedgeWatch wedges_{std::nullopt, {}};

  std::vector<Track> tracks_;
  std::int64_t events_ = 0;
};

}  // namespace beltwatch
