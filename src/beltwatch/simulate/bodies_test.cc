#include "beltwatch/simulate/bodies.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/support.h"

namespace beltwatch {
namespace {

RC_GTEST_PROP(Bodies, HaveTheirSizeAndLieOnTheBelt, (std::uint64_t seed)) {
  Random random(seed);
  const Scene scene({.seed = seed, .load = random.Uniform()});
  const int class_id = random.Below(3);
  const double size_mm = UsualSizeMm(class_id, random);
  const Body body = MakeBody(scene, {.class_id = class_id, .size_mm = size_mm}, 0, random);

  RC_ASSERT(std::abs(1000 * LongestExtent(body.meshes) - size_mm) < 1);
  const std::vector<Vec3> corners = Corners(body.meshes);
  size_t above = 0;
  for (const Vec3& corner : corners) {
    RC_ASSERT(std::abs(corner.x) < scene.half_width_m);
    above += static_cast<size_t>(corner.z > scene.SurfaceAt(corner.x));
  }
  RC_ASSERT(above > corners.size() / 2);
  RC_ASSERT(above < corners.size());
}

TEST(Bodies, NoLumpOfCoalIsAsBigAsAStone) {
  int lumps = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    for (const Body& lump : MakeLumps(Scene({.seed = seed}), -3)) {
      EXPECT_LT(LongestExtent(lump.meshes), 0.21);
      ++lumps;
    }
  }
  EXPECT_GT(lumps, 100);
}

}  // namespace
}  // namespace beltwatch
