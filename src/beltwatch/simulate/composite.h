#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "beltwatch/core/belt_geometry.h"
#include "beltwatch/core/box.h"
#include "beltwatch/core/random.h"
#include "beltwatch/simulate/options.h"

namespace beltwatch {

// The id to label each SimulatedClass with. One that has none is never pasted.
using CompositeClasses = std::array<std::optional<int>, kSimulatedClasses.size()>;

// Those of `classes` that can be pasted, by name.
CompositeClasses FindCompositeClasses(const std::vector<std::string>& classes);

// Pastes rendered stones, iron and timber into a CV_8UC3 RGB picture of a belt and adds their
// labels. It also pastes harmless things with none, so that being pasted is no cue: coal, bare
// rubber with scars, splices and streaks, and rollers and props beside the belt. An object that is
// painted over loses its label. Without corners the belt is taken to fill the picture's middle, and
// only objects and coal are pasted.
void Composite(cv::Mat& rgb, std::vector<Label>& labels, const std::optional<BeltCorners>& corners,
               const CompositeClasses& classes, Random& random);

}  // namespace beltwatch
