#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "beltwatch/core/frame.h"

namespace beltwatch {

// An object that is known to have gone by.
struct TruePass {
  Seconds time{0};   // Any moment at which it was in view.
  int class_id = 0;  // Among the model's classes.
  std::optional<double> size_mm;
  int line = 0;  // In its list.

  bool operator==(const TruePass&) const = default;
};

// Reads "83.5", "83,5 s", "1:23.5" or "0:01:23". Throws Error for anything else.
Seconds ParsePassTime(std::string_view text);

// Reads "14:03:22" or "2:03:22 PM", after any date. Throws Error for anything else.
Seconds ParseTimeOfDay(std::string_view text);

// As "1:23.5" or "2:01:23.5".
std::string PassTimeText(Seconds time);

// Where `name`, or another everyday English or Chinese word for the same thing, is in `classes`.
// Throws Error if it is not.
int PassClass(const std::vector<std::string>& classes, const std::string& name);

// Reads a CSV of time, class and perhaps size, or the lines of `simulate --json`, in order of time.
// With `start`, the time of day of the first frame, the list's times are times of day too.
// Throws Error, naming the line, for what it cannot be sure of.
std::vector<TruePass> ReadPassList(const std::filesystem::path& path,
                                   const std::vector<std::string>& classes,
                                   std::optional<Seconds> start = std::nullopt);

}  // namespace beltwatch
