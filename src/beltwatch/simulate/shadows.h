#pragma once

#include "beltwatch/simulate/bodies.h"

namespace beltwatch {

// How much the bodies darken the belt at each pixel, up to 255: the shadows that the lamp casts and
// the soft ones where they touch.
cv::Mat1b CastShadows(const Scene& scene, const std::vector<const Body*>& bodies, double travel_m,
                      float blur_m);

}  // namespace beltwatch
