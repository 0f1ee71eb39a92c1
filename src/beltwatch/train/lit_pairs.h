#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

#include "beltwatch/core/random.h"

namespace beltwatch {

constexpr size_t kPairsPerLitPicture = 3;

// Training pairs, dark then bright, from a picture in ordinary light: as it is, darkened, and
// darkened in places. Each is of a random piece with sides of at least `least_side`. The bright
// picture is the original with its dim parts lifted a little.
std::array<std::pair<cv::Mat, cv::Mat>, kPairsPerLitPicture> PairsFromLit(const cv::Mat& rgb,
                                                                          int least_side,
                                                                          Random& random);

}  // namespace beltwatch
