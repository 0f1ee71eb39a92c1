#pragma once

#include <cstdint>
#include <optional>

#include "beltwatch/core/box.h"
#include "beltwatch/core/frame.h"

namespace beltwatch {

// One object's passage, as far as it has been seen.
struct Event {
  std::int64_t id = 0;  // Counts from 1 in order of confirmation, and is never reused.
  int class_id = 0;     // By the vote of all its frames.
  std::int64_t first_frame = 0;
  std::int64_t confirmed_frame = 0;
  std::int64_t last_frame = 0;

  // The frame in which it scored best.
  std::int64_t best_frame = 0;
  Seconds time{0};
  float score = 0;
  Box box;

  std::optional<double> size_mm;  // Its longest extent, where the belt's width is known.

  // When it was first seen, became an event and was last seen.
  Seconds first_time{0};
  Seconds confirmed_time{0};
  Seconds last_time{0};

  bool wedged = false;  // It has stayed put while the belt ran.
};

}  // namespace beltwatch
