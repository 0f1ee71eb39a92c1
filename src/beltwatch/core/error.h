#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace beltwatch {

// Bad outside input, or work that could not be done. The message is one line for a person, in the
// form "FILE: cause" or "FILE:LINE: cause" wherever a file is to blame.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace beltwatch
