#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "beltwatch/dataset/extent.h"

namespace beltwatch {

constexpr int kMaxClasses = 10'000;

struct YoloRow {
  int line = 0;
  int class_id = 0;  // Below kMaxClasses.
  Extent extent;     // In fractions of the picture, from -1 to 2.
  bool polygon = false;
  bool scored = false;  // A detector's score followed the box.
};

struct YoloText {
  std::vector<YoloRow> rows;  // Up to the bad line, if there is one.
  int bad_line = 0;
  std::string cause;
};

// Parses rows of "class x y width height" and "class x1 y1 x2 y2 x3 y3 ...". Accepts any bytes, and
// needs the standard library only.
YoloText ParseYoloText(std::string_view text);

}  // namespace beltwatch
