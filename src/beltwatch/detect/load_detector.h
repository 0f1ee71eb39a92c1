#pragma once

#include <filesystem>
#include <memory>

#include "beltwatch/detect/detector.h"

namespace beltwatch {

// The detector that a model file holds. Throws Error naming the file and the cause.
std::unique_ptr<Detector> LoadDetector(const std::filesystem::path& model);

}  // namespace beltwatch
