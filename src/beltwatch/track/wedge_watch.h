#pragma once

#include <span>
#include <vector>

#include "beltwatch/track/odometer.h"
#include "beltwatch/track/track.h"

namespace beltwatch {

// Looks out for an object that stays put on a running belt, which is how a belt is ripped from end
// to end. Scars ride the belt and the structure stands beside it. A web is told apart only by the
// detector's doubt, so what was not seen to arrive on the belt must score well in frame after
// frame.
class WedgeWatch {
 public:
  // `belt` is where the belt is in the picture, if that is known.
  WedgeWatch(const std::optional<BeltGeometry>& belt, const std::vector<std::string>& classes)
      : belt_(belt), classes_(classes) {}

  // Takes each frame's sightings, with `event_ids` giving for each the event that has ridden the
  // belt to there, or 0. Returns the objects that are newly found to be wedged, with that id.
  std::vector<Event> Update(std::span<const Observation> sightings,
                            std::span<const std::int64_t> event_ids, const BeltMovement& motion,
                            const BeltRun& run, Seconds now);

  // The objects that were found to be wedged and are still there, running belt or not.
  std::vector<TrackedBox> Wedged() const;

 private:
  // A place where something has been seen.
  struct Spot {
    Event event;
    Box box;             // As first seen.
    Box carried;         // Where the belt would have taken that.
    Seconds stayed{0};   // While the belt ran.
    int frames = 0;      // Likewise.
    float sureness = 0;  // The recent mean; an absence counts as a score of 0.
  };

  bool OnBelt(const Box& box) const;
  void Note(Spot& spot, const Observation& sighting, std::int64_t event_id) const;

  std::optional<BeltGeometry> belt_;
  std::vector<std::string> classes_;
  std::vector<Spot> spots_;
  Seconds last_time_{0};
};

}  // namespace beltwatch
