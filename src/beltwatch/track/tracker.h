#pragma once

#include <span>
#include <string>
#include <vector>

#include "beltwatch/core/camera_settings.h"
#include "beltwatch/track/track.h"

namespace beltwatch {

// An event as it stands, and where its object is in this frame.
struct TrackedBox {
  Event event;
  Box box;
};

struct TrackUpdate {
  BeltMovement motion;
  std::vector<TrackedBox> boxes;
  std::vector<Event> confirmed;  // Raised in this frame. Each comes here once,
  std::vector<Event> finished;   // and here once more, complete, when its object has gone.
};

// Turns one camera's detections into one event for each object.
class Tracker {
 public:
  // Detections from `threshold` up can start a track, and weaker ones, down to this share of it,
  // can continue one.
  static constexpr float kWeakShare = 0.4F;

  Tracker(CameraSettings camera, std::vector<std::string> classes, float threshold);

  // Takes each frame in turn, with its detections in its own pixels, best first.
  TrackUpdate Update(const Frame& frame, const Thumbnail& thumbnail,
                     std::span<const Detection> detections);

  // Ends every track, as at the end of the input.
  std::vector<Event> Finish();

 private:
  void Calibrate(cv::Size picture);
  // For each sighting, the track that it continues.
  std::vector<std::optional<size_t>> Pair(const std::vector<Observation>& sightings) const;

  CameraSettings camera_;
  std::vector<std::string> classes_;
  float threshold_;

  cv::Size picture_;
  TravelMeter meter_{std::nullopt};
  std::optional<BeltRuler> ruler_;

  std::vector<Track> tracks_;
  std::int64_t events_ = 0;
};

}  // namespace beltwatch
