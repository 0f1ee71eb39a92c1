#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "beltwatch/graph/enhancers.h"

namespace beltwatch {

// Everything that a learned enhancer's model file holds.
struct EnhancerModel {
  LearnedMethod method = LearnedMethod::kLive;
  Graph graph;
  std::map<std::string, std::string> provenance;
};

bool IsEnhancerModel(const std::filesystem::path& path);

// Throws Error for a file that is damaged, foreign, a detector or from a later release.
EnhancerModel ReadEnhancerModel(const std::filesystem::path& path);

// Writes the file whole or not at all.
void WriteEnhancerModel(const std::filesystem::path& path, const EnhancerModel& model);

}  // namespace beltwatch
