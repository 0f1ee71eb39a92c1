#include "beltwatch/store/records.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "beltwatch/core/error.h"

namespace beltwatch {

EventVerdict ParseVerdict(std::string_view name) {
  const auto found = std::ranges::find(kVerdictNames, name);
  if (found == kVerdictNames.end()) {
    throw Error("{:?} is not a verdict; use one of {}", name, fmt::join(kVerdictNames, ", "));
  }
  return static_cast<EventVerdict>(found - kVerdictNames.begin());
}

}  // namespace beltwatch
