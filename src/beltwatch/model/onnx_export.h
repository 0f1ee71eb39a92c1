#pragma once

#include <string>

#include "beltwatch/model/model.h"

namespace beltwatch {

// The network as a serialised ONNX model, with batch norm folded. It takes RGB bytes as
// [batch, height, width, 3] and gives each head's raw floats as [batch, channels, rows, columns].
// With `int8_ranges` it is quantised: unsigned activations and per-channel weights, as QDQ nodes.
std::string ExportOnnx(const Graph& graph, const TensorRanges& int8_ranges = {});

// The float network, giving instead every tensor that `int8_ranges` must cover.
std::string ExportOnnxForCalibration(const Graph& graph);

// A part of an enhancer, in float. Its inputs and outputs are [batch, channels, rows, columns], and
// have their layers' names.
std::string ExportOnnxPart(const Graph& graph, const GraphPart& part);

// The name of the tensor that holds a layer's result.
std::string TensorName(size_t layer);

}  // namespace beltwatch
