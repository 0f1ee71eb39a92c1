#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "beltwatch/dataset/dataset.h"
#include "beltwatch/graph/graph.h"
#include "beltwatch/imaging/belt_view.h"

namespace beltwatch {

enum class AnchorSeeding : std::uint8_t {
  kRandom,    // Plain k-means.
  kPlusPlus,  // k-means++: each seed is drawn with odds that grow as its squared distance.
};

// The samples' boxes as a network with this input sees them.
std::vector<Anchor> BoxShapes(std::span<const Sample> samples, const InputShape& input);

// Clusters shapes with 1 - IoU as the distance, and returns `count` centres, smallest first.
// Throws Error if there are no shapes.
std::vector<Anchor> FitAnchors(std::span<const Anchor> shapes, size_t count, AnchorSeeding seeding,
                               std::uint64_t seed);

// The mean IoU of each shape with the anchor that fits it best.
double MeanBestIou(std::span<const Anchor> shapes, std::span<const Anchor> anchors);

}  // namespace beltwatch
