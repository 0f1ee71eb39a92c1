#pragma once

#include "beltwatch/simulate/scene.h"

namespace beltwatch {

// The albedo of the bare belt over `rows` rows of texels from `first_row`: lengthwise streaks,
// stains and, if the scene has them, scars and splices.
cv::Mat1f PaintRubber(const Scene& scene, std::int64_t first_row, int rows);

}  // namespace beltwatch
