#include "beltwatch/alarm/rules.h"

#include <fmt/ranges.h>

#include <set>

#include "beltwatch/core/class_names.h"
#include "beltwatch/core/error.h"

namespace beltwatch {

void CheckRules(const CameraSettings& camera, const std::vector<std::string>& classes) {
  std::set<int> ruled;
  for (const auto& [name, rule] : camera.rules) {
    const std::optional<int> class_id = FindClass(classes, name);
    if (!class_id) {
      throw Error("there is a rule for {:?}, but the model's classes are {}", name,
                  fmt::join(classes, ", "));
    }
    if (!ruled.insert(*class_id).second) throw Error("there are two rules for {:?}", name);
    if (rule.min_size_mm && !camera.belt_width_mm) {
      throw Error("the rule for {:?} has min_size_mm, which needs belt_width_mm", name);
    }
  }
}

AlarmAction ActionFor(const CameraSettings& camera, const std::string& class_name,
                      std::optional<double> size_mm) {
  std::vector<std::string> names;
  names.reserve(camera.rules.size());
  for (const auto& [name, rule] : camera.rules) names.push_back(name);
  const std::optional<int> index = FindClass(names, class_name);
  const ClassRule rule = index ? camera.rules.at(names[*index]) : ClassRule();
  if (size_mm && rule.min_size_mm && *size_mm < *rule.min_size_mm) return AlarmAction::kLog;
  return rule.action.value_or(camera.default_action);
}

}  // namespace beltwatch
