#include "beltwatch/core/utc.h"

#include <fmt/chrono.h>

#include <sstream>

#include "beltwatch/core/error.h"

namespace beltwatch {

std::string UtcText(UtcTime time) { return fmt::format("{:%FT%T}Z", time); }

UtcTime ParseUtc(std::string_view text) {
  constexpr size_t kLongest = 40;
  const std::string clipped(text.substr(0, kLongest));
  for (const char* format : {"%FT%H:%M:%9SZ", "%FT%H:%M:%9S%Ez", "%F"}) {
    std::istringstream stream(clipped);
    std::chrono::sys_time<std::chrono::microseconds> time;
    if (std::chrono::from_stream(stream, format, time) && stream.peek() == EOF) {
      return std::chrono::floor<std::chrono::milliseconds>(time);
    }
  }
  throw Error(
      "{:?} is not a time; write 2027-01-02, 2027-01-02T06:00:00Z or "
      "2027-01-02T14:00:00+08:00",
      clipped);
}

}  // namespace beltwatch
