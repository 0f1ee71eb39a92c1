#include "beltwatch/alarm/alarm_board.h"

#include <algorithm>
#include <iterator>

namespace beltwatch {
namespace {

template <typename Predicate>
std::vector<Shelf> TakeIf(std::vector<Shelf>& shelves, Predicate ends) {
  std::vector<Shelf> taken;
  std::ranges::copy_if(shelves, std::back_inserter(taken), ends);
  std::erase_if(shelves, ends);
  return taken;
}

}  // namespace

AlarmBoard::AlarmBoard(std::vector<Alarm> latched) : alarms_(std::move(latched)) {
  for (Alarm& alarm : alarms_) alarm.travel_complete = false;
}

Alarm* AlarmBoard::Find(std::int64_t event_id) {
  const auto found = std::ranges::find(alarms_, event_id, &Alarm::event_id);
  return found == alarms_.end() ? nullptr : &*found;
}

void AlarmBoard::Raise(const Alarm& alarm, bool counted) {
  const auto standing = std::ranges::find_if(alarms_, [&](const Alarm& other) {
    return other.camera == alarm.camera && other.wedged == alarm.wedged;
  });
  if (standing == alarms_.end()) {
    alarms_.push_back(alarm);
    return;
  }
  standing->acknowledged = false;
  if (standing->event_id == alarm.event_id) {
    standing->action = std::max(standing->action, alarm.action);
  } else if (alarm.action > standing->action) {
    alarms_.erase(standing);
    alarms_.push_back(alarm);
  } else if (!counted) {
    ++standing->followers;
  }
}

bool AlarmBoard::Refine(std::int64_t event_id, const std::string& class_name,
                        std::optional<double> size_mm) {
  Alarm* alarm = Find(event_id);
  if (alarm == nullptr || (alarm->class_name == class_name && alarm->size_mm == size_mm))
    return false;
  alarm->class_name = class_name;
  alarm->size_mm = size_mm;
  return true;
}

bool AlarmBoard::Assign(std::int64_t event_id, const std::string& camera, int plc_slot) {
  Alarm* alarm = Find(event_id);
  if (alarm == nullptr || (alarm->camera == camera && alarm->plc_slot == plc_slot)) return false;
  alarm->camera = camera;
  alarm->plc_slot = plc_slot;
  return true;
}

void AlarmBoard::Travel(const std::string& camera, double metres) {
  for (Alarm& alarm : alarms_) {
    if (alarm.camera == camera && alarm.travelled_m && !alarm.wedged) *alarm.travelled_m += metres;
  }
}

void AlarmBoard::LoseTravel(const std::string& camera) {
  for (Alarm& alarm : alarms_) {
    if (alarm.camera == camera) alarm.travel_complete = false;
  }
}

std::optional<Alarm> AlarmBoard::Acknowledge(std::int64_t event_id) {
  Alarm* alarm = Find(event_id);
  if (alarm == nullptr) return std::nullopt;
  alarm->acknowledged = true;
  return *alarm;
}

std::optional<Alarm> AlarmBoard::Reset(std::int64_t event_id) {
  const Alarm* found = Find(event_id);
  if (found == nullptr) return std::nullopt;
  Alarm alarm = *found;
  std::erase_if(alarms_, [&](const Alarm& other) { return other.event_id == event_id; });
  return alarm;
}

void AlarmBoard::Shelve(const Shelf& shelf) {
  std::erase_if(shelves_, [&](const Shelf& other) {
    return other.camera == shelf.camera && other.class_name == shelf.class_name;
  });
  shelves_.push_back(shelf);
}

std::vector<Shelf> AlarmBoard::Unshelve(const std::string& camera) {
  return TakeIf(shelves_, [&](const Shelf& shelf) { return shelf.camera == camera; });
}

std::vector<Shelf> AlarmBoard::Expire(std::chrono::steady_clock::time_point now) {
  return TakeIf(shelves_, [&](const Shelf& shelf) { return shelf.expiry <= now; });
}

bool AlarmBoard::Shelved(const std::string& camera, const std::string& class_name) const {
  return std::ranges::any_of(shelves_, [&](const Shelf& shelf) {
    return shelf.camera == camera && (shelf.class_name.empty() || shelf.class_name == class_name);
  });
}

}  // namespace beltwatch
