#pragma once

#include "beltwatch/dataset/dataset.h"

namespace beltwatch {

// The pictures of one or more datasets, under one list of classes. Test pictures are left out.
struct TrainingSet {
  std::vector<std::string> classes;
  std::vector<Sample> train;
  std::vector<Sample> val;

  // Adds a dataset that has splits, with its training pictures `repeats` times over.
  void Add(Dataset dataset, int repeats = 1);
};

// Gives a dataset the splits that training needs, and returns whether any were lacking. One with
// none is split 60/20/20; otherwise a fifth of its training pictures are set aside. Throws Error
// if that leaves nothing to train on or nothing to score.
bool CompleteSplits(Dataset& dataset);

}  // namespace beltwatch
