#pragma once

#include <functional>

#include "beltwatch/model/model.h"

namespace beltwatch {

// Runs the float network on `view(0)` to `view(count - 1)`, and returns the ranges with which it
// runs in int8. `view` is called from several threads.
TensorRanges Calibrate(const Graph& graph, size_t count, const std::function<cv::Mat(size_t)>& view,
                       int threads);

}  // namespace beltwatch
