#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "beltwatch/core/camera_settings.h"
#include "beltwatch/core/frame.h"
#include "beltwatch/core/utc.h"

namespace beltwatch {

// An event that called for a warning or a stop, and has not been reset.
struct Alarm {
  std::int64_t event_id = 0;
  std::string camera;
  int plc_slot = 0;
  AlarmAction action = AlarmAction::kWarn;
  bool wedged = false;
  UtcTime time;
  std::int64_t frame = 0;  // That raised it.
  std::string class_name;
  float score = 0;
  std::optional<double> size_mm;

  bool acknowledged = false;
  std::int64_t followers = 0;         // Further objects that called for an alarm since.
  std::optional<double> travelled_m;  // As far as the belt was seen to move since.
  bool travel_complete = true;        // Otherwise it may have moved further, unseen.

  bool operator==(const Alarm&) const = default;
};

// A camera's alarms, or one class's, put out of action for a while. Events are still recorded.
struct Shelf {
  std::string camera;
  std::string class_name;  // Empty for all.
  std::string who;
  std::string reason;
  std::chrono::steady_clock::time_point expiry;
};

inline constexpr std::chrono::hours kLongestShelf{24};

// The standing alarms and shelves of a site. It has no clock, thread or file.
//
// A camera has at most one alarm for passing objects and one for a wedged one. An alarm is raised
// unacknowledged, and stands until it is reset by its event's number.
class AlarmBoard {
 public:
  // Takes over the alarms that stood when the service last ran.
  explicit AlarmBoard(std::vector<Alarm> latched = {});

  // A stop takes the place of a standing warning. Otherwise a standing alarm counts the new object
  // as a follower, unless `counted` says that it has already, and asks to be acknowledged again.
  void Raise(const Alarm& alarm, bool counted = false);

  // These bring an alarm up to date, if it still stands, and return whether that changed it.
  bool Refine(std::int64_t event_id, const std::string& class_name, std::optional<double> size_mm);
  bool Assign(std::int64_t event_id, const std::string& camera, int plc_slot);

  // The belt has moved so far, or nobody knows how far.
  void Travel(const std::string& camera, double metres);
  void LoseTravel(const std::string& camera);

  // These give the alarm, or nothing if that event's does not stand.
  std::optional<Alarm> Acknowledge(std::int64_t event_id);
  std::optional<Alarm> Reset(std::int64_t event_id);

  // Replaces any shelf of that camera and class. Standing alarms stay.
  void Shelve(const Shelf& shelf);
  // These give the shelves that have ended.
  std::vector<Shelf> Unshelve(const std::string& camera);
  std::vector<Shelf> Expire(std::chrono::steady_clock::time_point now);
  bool Shelved(const std::string& camera, const std::string& class_name) const;

  const std::vector<Alarm>& alarms() const { return alarms_; }  // Oldest first.
  const std::vector<Shelf>& shelves() const { return shelves_; }

 private:
  Alarm* Find(std::int64_t event_id);

  std::vector<Alarm> alarms_;
  std::vector<Shelf> shelves_;
};

}  // namespace beltwatch
