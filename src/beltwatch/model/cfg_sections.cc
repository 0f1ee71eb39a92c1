#include "beltwatch/model/cfg_sections.h"

#include <cmath>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/core/text.h"

namespace beltwatch {
namespace {

constexpr double kMaxNumber = 1e6;

int ToInteger(std::string_view key, double number) {
  if (number != std::floor(number))
    throw Error("{} has {}, which is not a whole number", key, number);
  return static_cast<int>(number);
}

}  // namespace

std::string CfgSection::Text(std::string_view key, std::string_view fallback) const {
  const auto found = values.find(key);
  return found == values.end() ? std::string(fallback) : found->second;
}

std::vector<double> CfgSection::Numbers(std::string_view key) const {
  std::vector<double> numbers;
  const std::string text = Text(key, "");
  for (const std::string_view item : Fields(text, ",")) {
    const std::optional<double> number = ParseNumber(item);
    if (!number || std::abs(*number) > kMaxNumber) {
      throw Error("{} has {:?}, which is not a number up to a million", key, item);
    }
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<int> CfgSection::Integers(std::string_view key) const {
  std::vector<int> integers;
  for (const double number : Numbers(key)) integers.push_back(ToInteger(key, number));
  return integers;
}

double CfgSection::Number(std::string_view key, double fallback) const {
  if (!values.contains(key)) return fallback;
  const std::vector<double> numbers = Numbers(key);
  if (numbers.size() != 1) throw Error("{} must be one number", key);
  return numbers[0];
}

int CfgSection::Integer(std::string_view key, int fallback) const {
  return ToInteger(key, Number(key, fallback));
}

std::vector<CfgSection> SplitCfg(std::string_view text) {
  std::vector<CfgSection> sections;
  for (const auto& [number, content] : TextLines(text)) {
    std::string line = Lowercase(std::string(content));
    line.erase(std::min(line.find_first_of("#;"), line.size()));
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
    if (line.empty()) continue;
    const size_t equals = line.find('=');
    if (line.starts_with('[') && line.ends_with(']')) {
      sections.push_back({line.substr(1, line.size() - 2), number});
    } else if (equals != std::string::npos && !sections.empty()) {
      // Of a repeated key Darknet reads the first.
      sections.back().values.emplace(line.substr(0, equals), line.substr(equals + 1));
    } else {
      throw Error("{}: not a Darknet .cfg in UTF-8: expected a [section] or its key=value", number);
    }
  }
  return sections;
}

}  // namespace beltwatch
