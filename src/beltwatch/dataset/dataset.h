#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "beltwatch/core/belt_geometry.h"
#include "beltwatch/core/box.h"

namespace beltwatch {

enum class Split : std::uint8_t { kNone, kTrain, kVal, kTest };
inline constexpr std::array kSplits = {Split::kTrain, Split::kVal, Split::kTest};

// "train", "val" or "test"; empty for kNone.
inline std::string_view SplitName(Split split) {
  return std::array{"", "train", "val", "test"}[static_cast<size_t>(split)];
}

// One picture and all the objects in it. No labels means that it is background.
struct Sample {
  std::filesystem::path picture;
  cv::Size size;              // Of the upright picture.
  std::vector<Label> labels;  // In its pixels, inside it, and each with an area.
  Split split = Split::kNone;
  std::optional<BeltCorners> belt_corners;
};

// Something wrong in a dataset, and what was done about it.
struct Problem {
  std::filesystem::path file;
  int line = 0;         // From 1; 0 where no line is to blame.
  std::string message;  // The cause, then the action: "box overhangs the picture; clipped".
  // Otherwise a person has to act. A picture whose objects are in doubt has been left out, so that
  // no object becomes background.
  bool repaired = false;
};

// "FILE:LINE: message", or "FILE: message".
std::string Describe(const Problem& problem);

// The first problem that was not repaired, or else the first, and how many more there are.
// `problems` must not be empty.
std::string DescribeFirst(const std::vector<Problem>& problems);

// "1 picture", "2 pictures".
std::string Counted(size_t count, std::string_view noun);

struct Dataset {
  std::vector<std::string> classes;
  std::vector<Sample> samples;
  std::vector<Problem> problems;
};

// Is given the fraction of the work that is done, on one thread at a time.
using ProgressCallback = std::function<void(double)>;

}  // namespace beltwatch
