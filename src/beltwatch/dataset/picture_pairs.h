#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "beltwatch/dataset/dataset.h"

// Pairs of pictures of one scene, dark and bright, on which enhancers are trained and scored.
namespace beltwatch {

struct PairFiles {
  std::filesystem::path dark;
  std::filesystem::path bright;
};

struct PairFolder {
  std::vector<PairFiles> pairs;
  std::vector<Problem> problems;  // Pictures that were left out.
};

// Whether the folder has the sub-folders low/ and high/, in any letter case.
bool IsPairFolder(const std::filesystem::path& folder);

// Pairs the pictures of low/ and high/ by name, whatever their extension and letter case. One that
// has no partner, two, or a partner of another size is a problem. Throws Error if no pair is left.
PairFolder FindPairs(const std::filesystem::path& folder);

// Takes a `share` of the scenes out of `pairs` and returns them. Pairs whose bright pictures look
// the same are one scene.
std::vector<PairFiles> HoldOutScenes(std::vector<PairFiles>& pairs, double share,
                                     std::uint64_t seed);

}  // namespace beltwatch
