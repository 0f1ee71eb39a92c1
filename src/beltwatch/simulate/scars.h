#pragma once

#include "beltwatch/simulate/scene.h"

namespace beltwatch {

// Marks in the rubber are drawn a stretch of this many rows at a time. None reaches further than
// kScarStretches beyond its own.
inline constexpr int kStretchRows = 400;
inline constexpr int kScarStretches = 2;

// Adds the scars and the splice that start in one stretch of the belt's loop, whose first row is
// `top` in `marks`. A mark is a change in albedo, as a share of it. Scars are flat: pale or dark
// lines with frayed edges, which may be as long, thin and bent as a bolt but cast no shadow.
void AddScars(const Scene& scene, std::int64_t stretch, float top, cv::Mat1f& marks);

}  // namespace beltwatch
