#pragma once

#include <filesystem>
#include <optional>

#include "beltwatch/model/model.h"
#include "beltwatch/train/training_set.h"

namespace beltwatch {

struct StartOptions {
  std::string network = "slim";
  std::optional<float> width;
  std::optional<float> depth;
  std::optional<Activation> activation;
  std::optional<cv::Size> input;
  std::optional<bool> fit_anchors;
  std::filesystem::path from;
};

DetectorModel StartingModel(const TrainingSet& set, const StartOptions& options);

}  // namespace beltwatch
