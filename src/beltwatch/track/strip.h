#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "beltwatch/core/belt_geometry.h"
#include "beltwatch/core/frame.h"

namespace beltwatch {

// A small grey copy of the part of a frame that shows the belt.
struct Thumbnail {
  cv::Mat grey;
  cv::Rect crop;  // What it covers, in the frame's pixels.
  Seconds time{0};

  // From a belt view.
  static Thumbnail Of(const cv::Mat& view_rgb, cv::Rect crop, Seconds time);
};

// The belt's texture laid out flat, one row for each step along it, so that travel shifts the rows.
// Only change along the belt is kept, with its contrast evened out: that removes the lamp's glow
// and the belt's lengthwise streaks, which never move.
constexpr int kStripRows = 160;
cv::Mat MakeStrip(const Thumbnail& thumbnail, const BeltGeometry& geometry);

enum class BeltState : std::uint8_t {
  kUnknown,  // The picture changed, but not as a moving belt does.
  kStill,
  kMoving,
};

struct StripMatch {
  BeltState state = BeltState::kUnknown;
  double travel = 0;    // In belt lengths, from the near corners toward the far.
  double strength = 0;  // How well that travel explains the change; 1 at the very most.
  double changed = 0;   // The share of the strip that differs at all.
};

// Finds travel of up to two thirds of the strip, either way.
StripMatch MatchStrips(const cv::Mat& before, const cv::Mat& after);

}  // namespace beltwatch
