#pragma once

#include <memory>

#include "beltwatch/nn/enhancer_learner.h"

namespace beltwatch {

// These load the training module, and with it LibTorch, on first use. They throw Error if it is
// absent.
std::unique_ptr<Learner> MakeLearner(const Graph& graph, const LearnerOptions& options);
std::unique_ptr<EnhancerLearner> MakeEnhancerLearner(LearnedMethod method, const Graph& graph,
                                                     const EnhancerLearnerOptions& options);

}  // namespace beltwatch
