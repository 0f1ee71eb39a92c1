#include "beltwatch/track/wedge_watch.h"

#include <algorithm>
#include <utility>

namespace beltwatch {
namespace {

constexpr size_t kMaxSpots = 500;
constexpr float kSamePlaceIou = 0.5F;

// What rode in as an event is believed sooner, and from its threshold up.
constexpr Seconds kStayOfEvent{1};
constexpr Seconds kStayOfStranger{3};
constexpr float kSurenessOfStranger = 0.35F;
constexpr int kLeastFrames = 5;

constexpr Seconds kSpotLife{0.7};  // Unseen.
constexpr Seconds kWedgedLife{10};

}  // namespace

bool WedgeWatch::OnBelt(const Box& box) const {
  if (!belt_) return true;
  const double across = belt_->BeltFromImage(box.center()).x;
  return across > 0 && across < 1;
}

void WedgeWatch::Note(Spot& spot, const Observation& sighting, std::int64_t event_id) const {
  Event& event = spot.event;
  if (event.id == 0) event.id = event_id;
  if (!sighting.RecordIn(event)) return;
  event.class_id = sighting.detection.class_id;
  if (sighting.size) {
    event.size_mm = sighting.size->LongestExtentMm(ShapeOf(classes_[event.class_id]));
  }
}

std::vector<Event> WedgeWatch::Update(std::span<const Observation> sightings,
                                      std::span<const std::int64_t> event_ids,
                                      const BeltMovement& motion, const BeltRun& run, Seconds now) {
  const Seconds step = std::min(now - std::exchange(last_time_, now), kSpotLife);
  std::vector<Event> raised;
  std::vector<bool> known(sightings.size());
  for (Spot& spot : spots_) {
    const auto here = std::ranges::find_if(sightings, [&](const Observation& sighting) {
      return Iou(sighting.detection.box, spot.box) > kSamePlaceIou;
    });
    const bool seen = here != sightings.end();
    // Where spots overlap, the oldest has the sighting, so that one object gives one warning.
    const bool own = seen && !known[here - sightings.begin()];
    if (own) {
      known[here - sightings.begin()] = true;
      Note(spot, *here, event_ids[here - sightings.begin()]);
    }
    if (spot.event.wedged || !run.running()) continue;

    const Seconds stay = spot.event.id != 0 ? kStayOfEvent : kStayOfStranger;
    spot.stayed += step;
    const float weight =
        std::max(1 / static_cast<float>(++spot.frames), static_cast<float>(step / kStayOfStranger));
    spot.sureness += weight * ((own ? here->Sureness() : -1) - spot.sureness);
    if (Intersection(spot.carried, spot.box).area() > 0) spot.carried = motion.Carry(spot.carried);
    if (own && spot.stayed >= stay && spot.frames >= kLeastFrames &&
        spot.sureness >= (spot.event.id != 0 ? 0 : kSurenessOfStranger) &&
        Intersection(spot.carried, spot.box).area() == 0) {
      spot.event.wedged = true;
      spot.event.confirmed_frame = here->frame;
      spot.event.confirmed_time = now;
      raised.push_back(spot.event);
    }
  }
  std::erase_if(spots_, [&](const Spot& spot) {
    return now - spot.event.last_time > (spot.event.wedged ? kWedgedLife : kSpotLife);
  });
  for (size_t i = 0; i < sightings.size() && spots_.size() < kMaxSpots; ++i) {
    const Box& box = sightings[i].detection.box;
    if (known[i] || sightings[i].Sureness() < 0 || !OnBelt(box)) continue;
    spots_.push_back({{.first_frame = sightings[i].frame, .first_time = now}, box, box});
    Note(spots_.back(), sightings[i], event_ids[i]);
  }
  return raised;
}

std::vector<TrackedBox> WedgeWatch::Wedged() const {
  std::vector<TrackedBox> boxes;
  for (const Spot& spot : spots_) {
    const Event& event = spot.event;
    if (event.wedged) boxes.push_back({event.id, event.class_id, spot.box, event.size_mm});
  }
  return boxes;
}

}  // namespace beltwatch
