#pragma once

#include "beltwatch/simulate/mesh.h"
#include "beltwatch/simulate/scene.h"

namespace beltwatch {

// Something with real height that rides the belt.
struct Body {
  int id = 0;  // 0 for a lump of coal.
  int class_id = kStone;
  double belt_m = 0;         // The travel at which it passes the middle of the view.
  std::vector<Mesh> meshes;  // As they lie at that moment.

  Vec3 ShiftAt(double travel_m) const { return {0, static_cast<float>(travel_m - belt_m), 0}; }
};

// A size that is usual for the class.
double UsualSizeMm(int class_id, Random& random);

// A stone, an anchor bolt or a piece of timber, of just the object's size, settled into the load.
Body MakeBody(const Scene& scene, const SimulatedObject& object, double belt_m, Random& random);

// The lumps of coal that stand out of the bed on one metre of belt. All are smaller than a stone.
std::vector<Body> MakeLumps(const Scene& scene, std::int64_t metre);

// How much of the body the frame shows, from 0 to 1, were nothing in front of it.
float ShareInView(const Scene& scene, const Body& body, double travel_m);

}  // namespace beltwatch
