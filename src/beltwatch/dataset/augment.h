#pragma once

#include <functional>

#include "beltwatch/dataset/jitter.h"

namespace beltwatch {

// But for `jitter` and `gridmask_kept_edge`, each is the share of pictures that get that treatment.
struct AugmentOptions {
  float jitter = 1;  // The strength of colour and geometric jitter.
  float mosaic = 0.5F;
  float cutmix = 0;
  float gridmask = 0;
  float random_erasing = 0;
  float cutout = 0;
  float hide_and_seek = 0;
  float gridmask_kept_edge = 0.6F;  // r in equation 15.

  float degrade = 0;    // Times the jitter, as is the next.
  float viewpoint = 0;  // This and the next are for Restage.
  float composite = 0;
};

// Supplies the further pictures that Mosaic and CutMix need.
using DrawPicture = std::function<LabelledPicture(Random&)>;

// A new picture of `size`, made from `picture` at about its own scale.
LabelledPicture Augment(const LabelledPicture& picture, const DrawPicture& draw, cv::Size size,
                        const AugmentOptions& options, Random& random);

// Makes way for a patch of another picture. A box that loses one side shrinks to the rest, one
// that loses a corner or a middle stays whole, and one that is mostly covered is no longer taught.
std::vector<Label> LabelsAround(const std::vector<Label>& labels, const Box& patch);

}  // namespace beltwatch
