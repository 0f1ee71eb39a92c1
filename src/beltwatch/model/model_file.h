#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "beltwatch/graph/graph.h"

// The ONNX file that holds a network of any `kind`: "detector" or "enhancer".
namespace beltwatch {

constexpr int kModelFormat = 1;

// Adds the format, the description, the graph's unfolded weights and a checksum to an ONNX model.
std::string EncodeModelFile(const std::string& onnx, std::string_view kind,
                            const std::string& description, const Graph& graph);

// Whether the file calls itself a model of that kind. Throws Error if it cannot be read at all.
bool IsModelOfKind(const std::filesystem::path& path, std::string_view kind);

// Fills in the weights of the graph that the description gave.
using LoadWeights = std::function<void(Graph&)>;

// Hands the file's contents to `parse`. Throws Error, naming the file, if it is damaged, foreign,
// of another kind or from a later release, or if `parse` throws.
void ReadModelFile(
    const std::filesystem::path& path, std::string_view kind,
    const std::function<void(const std::string& description, const LoadWeights&)>& parse);

}  // namespace beltwatch
