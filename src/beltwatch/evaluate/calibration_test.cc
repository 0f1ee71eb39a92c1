#include "beltwatch/evaluate/calibration.h"

#include "support/support.h"

namespace beltwatch {
namespace {

using testing::ElementsAre;
using testing::FloatEq;
using testing::HasSubstr;

// Each harmless thing on the belt is a class and a score. The budget is one an hour.
std::vector<float> Choose(const std::vector<std::pair<int, float>>& things, double hours) {
  const AlarmClasses alarms = [&](const std::vector<float>& thresholds) {
    std::vector<int> classes;
    for (const auto& [id, score] : things) {
      if (score >= thresholds[id]) classes.push_back(id);
    }
    return classes;
  };
  return ChooseThresholds(alarms, {0.42F, 0.42F}, Seconds(3600 * hours), 1);
}

TEST(Calibration, RaisesOnlyTheClassAtFaultAndNoFurtherThanItMust) {
  std::vector<std::pair<int, float>> things(20, {1, 0.62F});
  things.emplace_back(0, 0.5F);
  EXPECT_THAT(Choose(things, 5), ElementsAre(FloatEq(0.42F), FloatEq(0.65F)));
}

TEST(Calibration, SpendsWhatIsLeftOnSensitivity) {
  EXPECT_THAT(Choose({{0, 0.33F}}, 3), ElementsAre(FloatEq(0.35F), FloatEq(kLeastThreshold)));
}

TEST(Calibration, SaysHowMuchFootageItTakes) {
  EXPECT_THAT(ErrorOf([] { Choose({}, 2.9); }), HasSubstr("at least 3.00 h"));
  // One alarm in four hours is within the budget, but does not prove it.
  EXPECT_THAT(ErrorOf([] { Choose({{0, 0.5F}}, 4); }), HasSubstr("at least 4.74 h"));
}

TEST(Calibration, RefusesToBlindTheDetector) {
  EXPECT_THAT(ErrorOf([] { Choose({9, {1, 0.9F}}, 4); }), HasSubstr("would miss real objects"));
}

}  // namespace
}  // namespace beltwatch
