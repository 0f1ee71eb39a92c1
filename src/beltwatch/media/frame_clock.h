#pragma once

#include <optional>
#include <string_view>

#include "beltwatch/core/frame.h"

namespace beltwatch {

// Whether `fps` is a number that a camera or a time-lapse could have.
bool IsFrameRate(double fps);

// Throws Error naming `name` unless it is.
void RequireFrameRate(double fps, std::string_view name);

// Turns a stream's timestamps into times that start at 0 and always advance.
class FrameClock {
 public:
  // The time of the next frame. One whose stamp is missing or does not advance comes `interval`
  // after the last, and later stamps count from there.
  Seconds Next(std::optional<Seconds> stamp, Seconds interval);

 private:
  std::optional<Seconds> last_;
  std::optional<Seconds> stamp_at_zero_;
};

}  // namespace beltwatch
