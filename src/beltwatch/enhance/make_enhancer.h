#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "beltwatch/enhance/enhancer.h"
#include "beltwatch/model/enhancer_model.h"

namespace beltwatch {

// Departures from a method's defaults. One that the method does not have is refused.
struct EnhancerSettings {
  std::optional<float> ratio;  // KinD and KinD++.
  std::vector<float> sigmas;   // This and the next two are for the Retinex family.
  std::optional<float> temperature;
  bool denoise = false;

  int threads = 1;  // That a network may use on one picture.
};

// The file of a shipped method, or else `name` as a path. Throws Error if there is no such file.
std::filesystem::path EnhancerModelPath(const std::string& name);

// By a method's name, in any letter case, or from a model file. Throws Error.
std::unique_ptr<Enhancer> MakeEnhancer(const std::string& name,
                                       const EnhancerSettings& settings = {});
std::unique_ptr<Enhancer> MakeEnhancer(const EnhancerModel& model,
                                       const EnhancerSettings& settings = {});

}  // namespace beltwatch
