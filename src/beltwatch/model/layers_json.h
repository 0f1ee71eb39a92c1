#pragma once

#include <nlohmann/json_fwd.hpp>

#include "beltwatch/graph/graph.h"

namespace beltwatch {

// A graph's layers from layer 1 on, without their weights.
nlohmann::json LayersJson(const Graph& graph);

// Throws a std::exception if they are not such layers.
Graph ParseLayers(const nlohmann::json& layers);

}  // namespace beltwatch
