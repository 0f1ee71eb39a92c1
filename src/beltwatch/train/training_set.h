#pragma once

#include "beltwatch/dataset/split.h"

namespace beltwatch {

// The pictures of one or more datasets, under one list of classes. Test pictures are left out.
struct TrainingSet {
  std::vector<std::string> classes;
  std::vector<Sample> train;
  std::vector<Sample> val;

  // Adds a dataset that has splits, with its training pictures `repeats` times over.
  void Add(Dataset dataset, int repeats = 1);
};

// Makes a dataset ready for training, or says how it must be split first. One with no splits is
// split 60/20/20, and one with no val gives a fifth of its training pictures. Throws Error if that
// would leave nothing to train on or nothing to score.
std::optional<SplitOptions> PrepareSplits(Dataset& dataset);

}  // namespace beltwatch
