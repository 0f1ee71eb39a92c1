#pragma once

#include <map>
#include <string>
#include <vector>

#include "beltwatch/evaluate/belt_hours.h"
#include "beltwatch/evaluate/pass_list.h"
#include "beltwatch/track/tracker.h"

namespace beltwatch {

// One piece of footage in an acceptance test: what went by, and what was reported.
struct Recording {
  // Pictures are kept for this many passes, and as many events.
  static constexpr size_t kMaxPictured = 1000;

  std::string name;
  std::vector<std::string> classes;
  std::vector<TruePass> passes;  // In order of time.
  Seconds tolerance{1};          // How far outside an event's sightings its pass may be listed.
  std::optional<double> set_speed_m_per_s;  // Of a simulated belt.
  bool pictured = false;

  // The rest is filled in by Add.

  // A wedged object that never rode the belt is an event here, with a negative id.
  std::vector<Event> events;
  int wedge_warnings = 0;
  BeltHours hours;
  Seconds end{0};
  std::vector<std::string> pass_pictures_html;  // Three for each pass: before, at and after.
  std::map<std::int64_t, std::string> event_pictures_html;

  // Takes each frame in turn. The events that are open at the end are the caller's to append.
  void Add(const Frame& frame, const TrackUpdate& tracks);

 private:
  void PicturePasses(const Frame& frame);
  void PictureEvent(const Frame& frame, const Event& event, const Box& box);

  std::array<size_t, 3> next_pass_{};
};

// As "iron, score 0.82, 640 mm".
std::string EventCaption(const Event& event, const std::vector<std::string>& classes);

}  // namespace beltwatch
