#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "beltwatch/core/belt_geometry.h"
#include "beltwatch/core/box.h"
#include "beltwatch/core/random.h"

namespace beltwatch {

struct LabelledPicture {
  cv::Mat rgb;
  std::vector<Label> labels;
  std::optional<BeltCorners> belt_corners;
};

// Draws `source` into `tile` of `target`, mirrored, turned, stretched and zoomed at random, and
// adds the labels that show there. `strength` runs from 0, for none of that, to 1. A tile smaller
// than the picture usually gets a part with an object in it.
void PlaceJittered(const LabelledPicture& source, cv::Rect tile, float strength, Random& random,
                   LabelledPicture& target);

// Changes exposure, contrast and colour as another lamp or camera would, and sometimes adds blur
// or noise.
void JitterColour(cv::Mat& rgb, float strength, Random& random);

// Keeps a label of which the part `shown` can be seen. One that is mostly hidden becomes a crowd
// label, so that it is not taught as background either.
void KeepShown(const Label& label, const Box& shown, std::vector<Label>& labels);

}  // namespace beltwatch
