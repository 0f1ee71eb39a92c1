#include "beltwatch/core/class_names.h"

#include <algorithm>

#include "beltwatch/core/files.h"

namespace beltwatch {

std::optional<int> FindClass(const std::vector<std::string>& classes, const std::string& name) {
  auto found = std::ranges::find(classes, name);
  if (found == classes.end()) found = std::ranges::find(classes, Lowercase(name), Lowercase);
  if (found == classes.end()) return std::nullopt;
  return static_cast<int>(found - classes.begin());
}

std::vector<int> MergeClasses(const std::vector<std::string>& names,
                              std::vector<std::string>& classes) {
  const std::vector<std::string> known = classes;
  std::vector<int> ids;
  for (const std::string& name : names) {
    const std::optional<int> id = FindClass(known, name);
    ids.push_back(id.value_or(static_cast<int>(classes.size())));
    if (!id) classes.push_back(name);
  }
  return ids;
}

}  // namespace beltwatch
