#pragma once

#include <cstdint>
#include <span>

#include "beltwatch/core/frame.h"

namespace beltwatch {

// How to make a stored picture upright: transpose first, then mirror.
struct Orientation {
  bool transpose = false;
  bool mirror_x = false;
  bool mirror_y = false;

  // From EXIF's values 1 to 8. Any other means upright.
  static Orientation FromExif(std::uint32_t value);

  // From a video's 3x3 display matrix, to the nearest quarter turn.
  static Orientation FromDisplayMatrix(std::span<const std::int32_t, 9> matrix);

  cv::Size Apply(cv::Size stored) const;

  // Replaces the planes with turned copies. Costs nothing for a picture that is upright.
  void Apply(Frame& frame) const;
};

}  // namespace beltwatch
