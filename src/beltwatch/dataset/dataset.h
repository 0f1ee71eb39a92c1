#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "beltwatch/core/belt_geometry.h"
#include "beltwatch/core/box.h"

namespace beltwatch {

enum class Split : std::uint8_t { kNone, kTrain, kVal, kTest };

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
  bool repaired =
      false;  // Otherwise the picture was left out, so that no object becomes background.
};

struct Dataset {
  std::vector<std::string> classes;
  std::vector<Sample> samples;
  std::vector<Problem> problems;
};

}  // namespace beltwatch
