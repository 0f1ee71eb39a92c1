#include "beltwatch/dataset/anchors.h"

#include "beltwatch/core/random.h"
#include "support/support.h"

namespace beltwatch {
namespace {

TEST(FitAnchors, PlusPlusFindsRareClustersThatPlainSeedingMisses) {
  const std::vector<Anchor> centres = {{8, 120}, {50, 50}, {200, 30}, {6, 6}, {300, 300}};
  Random random(1);
  std::vector<Anchor> shapes;
  for (int i = 0; i < 400; ++i) {
    const Anchor centre = centres[i < 375 ? 1 : i % 5];
    shapes.push_back({centre.width * random.Uniform(0.98F, 1.02F),
                      centre.height * random.Uniform(0.98F, 1.02F)});
  }
  double plain = 0;
  double plus = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    plain += MeanBestIou(centres, FitAnchors(shapes, 5, AnchorSeeding::kRandom, seed)) / 10;
    plus += MeanBestIou(centres, FitAnchors(shapes, 5, AnchorSeeding::kPlusPlus, seed)) / 10;
  }
  EXPECT_GT(plus, 0.95);
  EXPECT_LT(plain, plus);
}

TEST(FitAnchors, CopesWithFewerShapesThanAnchors) {
  const std::vector<Anchor> one = {{30, 40}};
  const std::vector<Anchor> anchors = FitAnchors(one, 9, AnchorSeeding::kPlusPlus, 0);
  EXPECT_EQ(anchors.size(), 9);
  EXPECT_NEAR(MeanBestIou(one, anchors), 1, 1e-5);
  EXPECT_THROW(FitAnchors({}, 9, AnchorSeeding::kPlusPlus, 0), Error);
}

TEST(BoxShapes, AreInTheNetworksPixels) {
  const std::vector<Sample> samples = {
      {"a.jpg", {960, 960}, {{0, {0, 0, 100, 40}}, {0, {0, 0, 9, 9}, true}}}};
  const std::vector<Anchor> shapes = BoxShapes(samples, {});
  ASSERT_EQ(shapes.size(), 1);
  EXPECT_GT(ShapeIou(shapes[0], {50, 20}), 0.9999);
}

}  // namespace
}  // namespace beltwatch
