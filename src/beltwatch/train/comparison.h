#pragma once

#include "beltwatch/evaluate/trials.h"
#include "beltwatch/train/training_set.h"

namespace beltwatch {

// A detector's scores on a set's validation pictures, at its own threshold.
struct SiteScores {
  BoxScores real;
  std::optional<BoxScores> pasted;  // On TrainingSet::pasted, if there are any.
};

SiteScores ScoreOnSite(const Detector& detector, const TrainingSet& set, int threads);

// A heading, then a row for each class of the set that has true or false boxes. A class with no
// true box is scored on pasted ones, but its false boxes are still those in the real pictures.
std::vector<std::vector<std::string>> ComparisonTable(const SiteScores& before,
                                                      const SiteScores& after);

}  // namespace beltwatch
