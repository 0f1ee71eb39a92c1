#include "beltwatch/dataset/dataset.h"

#include <fmt/format.h>

namespace beltwatch {

std::string Describe(const Problem& problem) {
  const std::string line = problem.line > 0 ? fmt::format(":{}", problem.line) : "";
  return fmt::format("{}{}: {}", problem.file.string(), line, problem.message);
}

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('x') ? "es" : "s");
}

}  // namespace beltwatch
