#pragma once

#include "beltwatch/train/train_detector.h"

namespace beltwatch {

// A self-contained HTML page: the run's curves, then the model's results on validation pictures.
std::string TrainingReport(const TrainSummary& summary, const std::string& model_name);

}  // namespace beltwatch
