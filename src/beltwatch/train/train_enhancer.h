#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "beltwatch/core/frame.h"
#include "beltwatch/train/pair_set.h"

namespace beltwatch {

struct EnhancerRun {
  EnhancerPlan plan;
  // Shared out among the stages, each of which ends at its steps or its time, whichever is first.
  std::optional<Seconds> time_limit;
  // Written as training goes, and resumed from if it is there. The caller deletes it.
  std::filesystem::path checkpoint;
  std::string data_fingerprint;  // Stands for the pictures; only the same run may resume.

  std::function<void(double fraction, const std::string& status)> on_progress =
      [](double, const std::string&) {};
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
};

// Trains the stages in turn. Layers of `start` that have no weights get random ones.
Graph TrainEnhancer(LearnedMethod method, const Graph& start, const PairSet& pairs,
                    const EnhancerRun& run);

}  // namespace beltwatch
