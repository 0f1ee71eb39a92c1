#pragma once

#include <vector>

#include "beltwatch/core/box.h"

namespace beltwatch {

constexpr size_t kMaxDetections = 100;  // For one picture; COCO scores no more than this.

// DIoU-NMS as Darknet has it. Within a class, a box goes when IoU - q^0.6 with a better one exceeds
// `threshold`, where q is the squared distance between their centres over the squared diagonal of
// the box round both. Returns the best kMaxDetections, best first.
std::vector<Detection> SuppressOverlaps(std::vector<Detection> candidates, float threshold);

}  // namespace beltwatch
