#pragma once

#include <optional>

#include "beltwatch/train/batches.h"

namespace beltwatch {

// What is done when, as a function of the share of the run that has passed.
struct Schedule {
  // A run ends at whichever it reaches first. With neither it has kDefaultEpochs, or as many as it
  // takes to see kDefaultLeastPictures.
  std::optional<double> minutes;
  std::optional<double> epochs;
  static constexpr double kDefaultEpochs = 60;
  static constexpr double kDefaultLeastPictures = 20'000;

  int batch_size = 16;
  int window = 320;  // Training sees square pieces of the view, most of them around an object.
  float learning_rate = 0.008F;
  static constexpr float kFineTuningRate = 0.002F;
  float drop_block = 0;
  AugmentOptions augment = {.degrade = 0.7F, .viewpoint = 0.35F};
  static constexpr float kFineTuningComposite = 0.5F;

  // The last part of a run sees whole views, unmixed and mildly jittered, as detection will.
  double settling_share = 0.15;

  // From 0 to 1 and beyond.
  double Progress(std::int64_t pictures, Seconds elapsed, size_t samples) const;

  BatchShape ShapeAt(double progress, const InputShape& input) const;
  StepOptions StepAt(double progress) const;
};

}  // namespace beltwatch
