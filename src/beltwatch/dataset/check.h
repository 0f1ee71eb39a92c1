#pragma once

#include <string>
#include <utility>
#include <vector>

#include "beltwatch/dataset/dataset.h"

namespace beltwatch {

// Two samples, by index, that are nearly the same picture and in different splits.
struct Leak {
  size_t sample = 0;
  size_t original = 0;  // In the earlier split.
};

// Decodes every picture. Leaves out the damaged ones, and finds near-duplicates across splits. Both
// are added to the dataset's problems.
std::vector<Leak> CheckPictures(Dataset& dataset, const ProgressCallback& progress = {});

// "3 problems: 2 repaired, 1 not." or "No problems."
std::string Verdict(const std::vector<Problem>& problems);

struct Tally {
  size_t pictures = 0;
  size_t backgrounds = 0;     // Pictures without a box.
  std::vector<size_t> boxes;  // By class.
};

struct DatasetCounts {
  Tally all;
  std::vector<std::pair<Split, Tally>> splits;  // Those that have pictures.
};

DatasetCounts Count(const Dataset& dataset);

// The counts as rows of text under a row of headings: a column for each split, and the total.
std::vector<std::vector<std::string>> CountTable(const Dataset& dataset);

}  // namespace beltwatch
