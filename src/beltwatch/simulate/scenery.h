#pragma once

#include "beltwatch/simulate/mesh.h"
#include "beltwatch/simulate/scene.h"

namespace beltwatch {

// All that stands still, roughly nearest first: hood, idlers, frame, rails, pipes, floor and walls.
std::vector<Mesh> BuildScenery(const Scene& scene);

// The top of the belt and its mean load, through which the bed's texture moves.
Mesh BuildBeltSurface(const Scene& scene);

}  // namespace beltwatch
