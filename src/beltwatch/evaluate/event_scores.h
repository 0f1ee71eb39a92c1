#pragma once

#include <span>

#include "beltwatch/evaluate/limits.h"
#include "beltwatch/evaluate/recording.h"

namespace beltwatch {

enum class PassVerdict : std::uint8_t { kHit, kWrongClass, kMiss, kDuplicate, kFalseAlarm };

// What became of one pass or one event. Both are places in the recording's lists.
struct Finding {
  PassVerdict verdict = PassVerdict::kHit;
  std::optional<size_t> pass;
  std::optional<size_t> event;
};

// Pairs as many passes as can be with an event of their class that was in view at their time, and
// then the rest with one of any class. An event that is left over is a duplicate if such a pair of
// its class is at its time, and otherwise a false alarm. Every pass comes once, in order, and then
// the events left over.
std::vector<Finding> JudgeEvents(const Recording& recording);

struct EventTally {
  std::int64_t passes = 0;
  std::int64_t found = 0;  // As any class.
  std::int64_t wrong_class = 0;
  std::int64_t once = 0;  // Found, with no duplicate.
  std::int64_t duplicates = 0;
  std::int64_t false_alarms = 0;
  std::vector<double> delays_s;         // From the listed time until the event was raised.
  std::vector<double> confirmations_s;  // From the first sighting until then.
  std::vector<double> size_errors;      // Unsigned, as shares of the true size.
  BeltHours hours;

  Estimate recall() const { return EstimateShare(found, passes); }
  Estimate once_share() const { return EstimateShare(once, passes); }
  Estimate false_per_hour() const { return EstimateRate(false_alarms, hours.running_h()); }
};

// Of all classes, or of one: a false alarm goes by its own class, and the rest by the true one.
EventTally TallyEvents(std::span<const Recording> recordings, std::optional<int> class_id = {});

}  // namespace beltwatch
