#include "beltwatch/dataset/class_spellings.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "beltwatch/core/files.h"

namespace beltwatch {
namespace {

std::string Folded(std::string_view name) {
  std::string folded;
  while (!name.empty()) {
    // U+FF01 to U+FF5E, which a Chinese keyboard types in place of ASCII.
    const bool wide =
        name.size() >= 3 && (name.starts_with("\xEF\xBC") || name.starts_with("\xEF\xBD"));
    folded += wide ? static_cast<char>(' ' + (name[1] & 1) * 64 + (name[2] & 63)) : name[0];
    name.remove_prefix(wide ? 3 : 1);
  }
  if (folded.ends_with('.')) folded.pop_back();
  return Lowercase(folded);
}

}  // namespace

void UnifySpellings(const std::vector<std::string>& declared,
                    const std::vector<Annotation*>& annotations) {
  std::map<std::string, size_t> uses;
  for (const Annotation* annotation : annotations) {
    for (const Outline& outline : annotation->outlines) ++uses[outline.name];
  }
  const auto rank = [&](const std::string& name) {
    return std::tuple(uses.at(name), name == Folded(name));
  };
  const std::set<std::string> fixed(declared.begin(), declared.end());
  std::map<std::string, std::string> chosen;  // By folded name.
  for (const std::string& name : declared) chosen.emplace(Folded(name), name);
  for (const auto& [name, count] : uses) {
    std::string& best = chosen.emplace(Folded(name), name).first->second;
    if (!fixed.contains(best) && rank(name) > rank(best)) best = name;
  }
  for (Annotation* annotation : annotations) {
    for (Outline& outline : annotation->outlines) {
      const std::string& best = chosen.at(Folded(outline.name));
      if (outline.name == best || fixed.contains(outline.name)) continue;
      annotation->Repair(outline.line, fmt::format(R"(class "{}" is spelt "{}" elsewhere; renamed)",
                                                   outline.name, best));
      outline.name = best;
    }
  }
}

}  // namespace beltwatch
