#include "beltwatch/simulate/motion.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/support.h"

namespace beltwatch {
namespace {

TEST(BeltMotion, RestsForExactlyTheStop) {
  const BeltMotion motion(-2, {{3, 2}});
  EXPECT_DOUBLE_EQ(motion.TravelAt(2.5), 5);
  EXPECT_DOUBLE_EQ(motion.TravelAt(3), 5.5);
  EXPECT_EQ(motion.TravelAt(4.37), motion.TravelAt(3));
  EXPECT_EQ(motion.TravelAt(5), motion.TravelAt(3));
  EXPECT_DOUBLE_EQ(motion.TravelAt(6.5), 8);
  EXPECT_NEAR(motion.TimeAt(8, 10), 6.5, 1e-5);
}

TEST(BeltMotion, MayStartAtRest) {
  const BeltMotion motion(2, {{0, 1}});
  EXPECT_EQ(motion.SpeedAt(0), 0);
  EXPECT_EQ(motion.TravelAt(1), 0);
}

RC_GTEST_PROP(BeltMotion, TravelIsTheIntegralOfSpeed, ()) {
  const auto tenths = [] { return *rc::gen::inRange(0, 30) / 10.0; };
  const BeltStop first = {tenths(), tenths()};
  const BeltStop second = {first.start_s + first.duration_s + 1 + tenths(), tenths()};
  const BeltMotion motion(tenths(), {first, second});
  constexpr double kStep = 0.02;
  double sum = 0;
  for (int i = 0; i < 700; ++i) {
    RC_ASSERT(std::abs(motion.TravelAt(i * kStep) - sum) < 1e-6);
    sum += motion.SpeedAt((i + 0.5) * kStep) * kStep;
  }
}

}  // namespace
}  // namespace beltwatch
