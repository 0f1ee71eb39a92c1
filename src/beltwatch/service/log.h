#pragma once

#include <string_view>

namespace beltwatch {

// One line on standard error, with the time in UTC. A thread of its own writes it, so a log that
// nobody reads holds nothing up.
void LogNote(std::string_view line);
void LogWarning(std::string_view line);

}  // namespace beltwatch
