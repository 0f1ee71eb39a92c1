#pragma once

#include <memory>

#include "beltwatch/nn/learner.h"

namespace beltwatch {

// Loads the training module, and with it LibTorch, on first use. Throws Error if it is absent.
std::unique_ptr<Learner> MakeLearner(const Graph& graph, const LearnerOptions& options);

}  // namespace beltwatch
