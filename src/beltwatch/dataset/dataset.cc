#include "beltwatch/dataset/dataset.h"

#include <fmt/format.h>

#include <algorithm>

namespace beltwatch {

std::string Describe(const Problem& problem) {
  const std::string line = problem.line > 0 ? fmt::format(":{}", problem.line) : "";
  return fmt::format("{}{}: {}", problem.file.string(), line, problem.message);
}

std::string DescribeFirst(const std::vector<Problem>& problems) {
  const std::string first = Describe(*std::ranges::min_element(problems, {}, &Problem::repaired));
  return problems.size() == 1 ? first : fmt::format("{} (and {} more)", first, problems.size() - 1);
}

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('x') ? "es" : "s");
}

}  // namespace beltwatch
