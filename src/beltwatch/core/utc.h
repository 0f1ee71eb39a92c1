#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace beltwatch {

// A stamp for records. The clock behind it can step, so never time anything with it.
using UtcTime = std::chrono::sys_time<std::chrono::milliseconds>;

inline UtcTime UtcNow() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

// As "2027-01-02T14:05:09.250Z".
std::string UtcText(UtcTime time);

// Reads an RFC 3339 time, with "Z" or an offset, or a date alone as its midnight in UTC. Throws
// Error for anything else, a time without a zone included.
UtcTime ParseUtc(std::string_view text);

}  // namespace beltwatch
