#pragma once

#include <algorithm>
#include <limits>

namespace beltwatch {

// A box as a label file gives it: in any unit, of any size and perhaps inside out.
struct Extent {
  double x1 = std::numeric_limits<double>::infinity();
  double y1 = x1;
  double x2 = -x1;
  double y2 = -x1;

  static Extent Around(double x, double y, double width, double height) {
    return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
  }

  // Grows to take in a point. A default extent holds no point.
  void Include(double x, double y) {
    *this = {std::min(x1, x), std::min(y1, y), std::max(x2, x), std::max(y2, y)};
  }

  bool Within(double width, double height, double slack) const {
    return std::min({x1, x2, y1, y2}) >= -slack && std::max(x1, x2) <= width + slack &&
           std::max(y1, y2) <= height + slack;
  }
};

}  // namespace beltwatch
