#pragma once

#include <optional>
#include <string>
#include <vector>

#include "beltwatch/core/camera_settings.h"

namespace beltwatch {

// Throws Error for a rule that could never apply: one for a class that the model lacks, a second
// one for a class, or a least size where sizes are unknown.
void CheckRules(const CameraSettings& camera, const std::vector<std::string>& classes);

// What a passing object calls for. One under its rule's least size is only logged, and one whose
// size is not known counts as large enough.
AlarmAction ActionFor(const CameraSettings& camera, const std::string& class_name,
                      std::optional<double> size_mm);

}  // namespace beltwatch
