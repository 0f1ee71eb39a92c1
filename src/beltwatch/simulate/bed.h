#pragma once

#include "beltwatch/simulate/scene.h"

namespace beltwatch {

// The belt's surface is painted in square texels. Columns go with x, and rows with the place on the
// belt, so against y.
inline constexpr float kTexelM = 0.003F;
inline constexpr int kChunkRows = 192;
inline int BedColumns(const Scene& scene) { return cvCeil(2 * scene.half_width_m / kTexelM); }

// The brightness of kChunkRows rows of rubber and small coal under a light of 1, with the lumps'
// own shading, shadows and glints. Chunks join without a seam and never repeat.
cv::Mat1f PaintBed(const Scene& scene, std::int64_t chunk);

}  // namespace beltwatch
