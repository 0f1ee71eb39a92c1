#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace beltwatch {

// One [heading] of a Darknet .cfg and its key=value lines. The getters throw Error for a bad value.
struct CfgSection {
  std::string name;
  int line = 0;
  std::map<std::string, std::string, std::less<>> values;

  std::string Text(std::string_view key, std::string_view fallback) const;
  std::vector<double> Numbers(std::string_view key) const;  // None if the key is absent.
  std::vector<int> Integers(std::string_view key) const;
  double Number(std::string_view key, double fallback) const;
  int Integer(std::string_view key, int fallback) const;
};

// Throws Error with a message that starts "LINE: ".
std::vector<CfgSection> SplitCfg(std::string_view text);

}  // namespace beltwatch
