#include "beltwatch/train/grey_wolf.h"

#include "support/support.h"

namespace beltwatch {
namespace {

// Away from zero, toward which the method leans whatever the cost.
const std::vector<float> kPrey = {0.5F, -0.7F, 0.2F, -0.4F, -0.6F, 0.8F};

float Distance(std::span<const float> position) {
  float sum = 0;
  for (size_t i = 0; i < kPrey.size(); ++i)
    sum += (position[i] - kPrey[i]) * (position[i] - kPrey[i]);
  return std::sqrt(sum);
}

std::vector<float> Hunt(WolfRule rule) {
  Random random(1);
  return HuntMinimum(Distance, kPrey.size(), {rule}, random);
}

TEST(GreyWolf, FindsTheMinimumUnlessRunAsPrinted) {
  EXPECT_LT(Distance(Hunt(WolfRule::kStandard)), 0.02);
  EXPECT_LT(Distance(Hunt(WolfRule::kImproved)), 0.02);
  EXPECT_GT(Distance(Hunt(WolfRule::kPrinted)), 0.2);
}

TEST(GreyWolf, Has200WolvesFor140IterationsAndKeepsTheBest) {
  int calls = 0;
  float least = 1e9;
  const auto cost = [&](std::span<const float> position) {
    ++calls;
    for (const float x : position) EXPECT_LE(std::abs(x), 1);
    least = std::min(least, Distance(position));
    return Distance(position);
  };
  Random random(1);
  const std::vector<float> best = HuntMinimum(cost, kPrey.size(), {}, random);
  EXPECT_EQ(Distance(best), least);
  EXPECT_EQ(calls, 200 * (1 + 140));
  EXPECT_EQ(best, Hunt(WolfRule::kImproved));
}

TEST(GreyWolf, ConvergenceFactorIsEquation16) {
  EXPECT_FLOAT_EQ(ConvergenceFactor(WolfRule::kImproved, 0), 2);
  EXPECT_FLOAT_EQ(ConvergenceFactor(WolfRule::kImproved, 0.5F), std::numbers::sqrt2_v<float>);
  EXPECT_NEAR(ConvergenceFactor(WolfRule::kImproved, 1), 0, 1e-6);
  EXPECT_FLOAT_EQ(ConvergenceFactor(WolfRule::kStandard, 0.5F), 1);
}

}  // namespace
}  // namespace beltwatch
