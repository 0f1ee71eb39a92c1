#include "beltwatch/simulate/stills.h"

#include <opencv2/core.hpp>

#include "support/support.h"

namespace beltwatch {
namespace {

TEST(Stills, VaryAndLabelOnlyWhatIsPlainlyOnTheBelt) {
  const cv::Size size(320, 180);
  std::array<int, 3> counts{};
  int empty = 0;
  int grey = 0;
  for (int scene = 0; scene < 40; ++scene) {
    for (const Still& still : RenderStills(5, scene, 3, size)) {
      EXPECT_NO_THROW(CheckBeltCorners(still.belt_corners));
      const BeltGeometry geometry(still.belt_corners, size);
      EXPECT_LE(still.objects.size(), 4U);
      for (const auto& [label, size_mm] : still.objects) {
        ++counts.at(label.class_id);
        EXPECT_FALSE(label.crowd);
        EXPECT_GE(size_mm, 250);
        EXPECT_EQ(Intersection(label.box, Box::Of(size)), label.box);
        const cv::Point2d middle = geometry.BeltFromImage(label.box.center());
        EXPECT_TRUE(cv::Rect2d(0, 0, 1, 1.1).contains(middle)) << middle;
      }
      empty += static_cast<int>(still.objects.empty());
      const cv::Scalar mean = cv::mean(still.rgb);
      grey += static_cast<int>(mean[0] == mean[2]);
    }
  }
  // Stone, iron and wood are drawn as 2, 3 and 2, and a fifth of the stills are meant to be empty.
  EXPECT_GT(std::min(counts[kStone], counts[kWood]), 30);
  EXPECT_GT(counts[kIron], std::max(counts[kStone], counts[kWood]));
  EXPECT_THAT(empty, testing::AllOf(testing::Gt(16), testing::Lt(42)));
  EXPECT_THAT(grey, testing::AllOf(testing::Gt(15), testing::Lt(60)));
}

}  // namespace
}  // namespace beltwatch
