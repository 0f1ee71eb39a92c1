#pragma once

#include <array>
#include <cstdint>

#include "beltwatch/dataset/dataset.h"

namespace beltwatch {

struct SplitOptions {
  std::array<double, 3> shares = {60, 20, 20};  // Train, val and test, in any unit.
  std::uint64_t seed = 0;
  ProgressCallback progress;
};

struct SplitSummary {
  size_t groups = 0;                    // Sets of pictures that each went to one side.
  bool cut_recordings = false;          // Too few to keep whole, so they were cut into blocks.
  bool parted_near_duplicates = false;  // Nearly all pictures are alike.
};

// Gives every sample a split, whatever it had, and keeps each recording and each group of
// near-duplicates on one side. Train and val are never empty if there are two pictures.
//
// A recording is a sub-folder, or the names that differ only in a trailing number or in Roboflow's
// ".rf.HASH". Decodes a thumbnail of every picture. Throws Error if a share is negative, or if
// that of train or val is zero.
SplitSummary AssignSplits(Dataset& dataset, const SplitOptions& options = {});

}  // namespace beltwatch
