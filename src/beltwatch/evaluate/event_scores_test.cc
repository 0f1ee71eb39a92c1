#include "beltwatch/evaluate/event_scores.h"

#include "support/support.h"
// After GoogleTest.
#include <rapidcheck/gtest.h>

namespace beltwatch {
namespace {

using enum PassVerdict;

Event Seen(int class_id, double first_s, double last_s) {
  return {.class_id = class_id,
          .size_mm = 330,
          .first_time = Seconds(first_s),
          .confirmed_time = Seconds(first_s + 0.1),
          .last_time = Seconds(last_s)};
}

Recording Of(std::vector<TruePass> passes, std::vector<Event> events) {
  Recording recording;
  recording.passes = std::move(passes);
  recording.events = std::move(events);
  return recording;
}

std::vector<PassVerdict> Verdicts(const Recording& recording) {
  std::vector<PassVerdict> verdicts;
  for (const Finding& finding : JudgeEvents(recording)) verdicts.push_back(finding.verdict);
  return verdicts;
}

TEST(EventScores, GivesEachKindOfVerdictAndCountsThem) {
  Recording recording = Of({{Seconds(10), 0, 300}, {Seconds(20), 1}, {Seconds(30), 1}},
                           {Seen(0, 9.7, 10.1), Seen(0, 10.3, 10.5), Seen(0, 10.6, 10.7),
                            Seen(2, 10, 10.2), Seen(2, 19.8, 20.3), Seen(1, 31.1, 32)});
  recording.hours.running = Seconds(1800);
  EXPECT_THAT(Verdicts(recording), testing::ElementsAre(kHit, kWrongClass, kMiss, kDuplicate,
                                                        kDuplicate, kFalseAlarm, kFalseAlarm));
  const EventTally tally = TallyEvents({&recording, 1});
  EXPECT_EQ(std::tuple(tally.passes, tally.found, tally.once, tally.wrong_class, tally.duplicates),
            std::tuple(3, 2, 1, 1, 2));
  EXPECT_EQ(tally.false_per_hour().value, 4);
  EXPECT_NEAR(tally.delays_s.at(0), -0.2, 1e-9);
  EXPECT_THAT(tally.size_errors, testing::ElementsAre(testing::DoubleNear(0.1, 1e-9)));
  EXPECT_EQ(TallyEvents({&recording, 1}, 1).false_alarms, 1);
}

TEST(EventScores, OneEventIsNeverTwoPasses) {
  EXPECT_THAT(Verdicts(Of({{Seconds(5), 0}, {Seconds(5.4), 0}}, {Seen(0, 4.9, 5.2)})),
              testing::ElementsAre(kHit, kMiss));
}

RC_GTEST_PROP(EventScores, TimesTypedToTheSecondStillFindEveryPass, ()) {
  const auto gaps = *rc::gen::container<std::vector<int>>(rc::gen::inRange(1, 20));
  Recording recording;
  double time_s = 0;
  for (const int gap : gaps) {
    time_s += gap / 10.0;
    recording.passes.push_back({Seconds(std::floor(time_s)), gap % 2});
    recording.events.push_back(Seen(gap % 2, time_s - 0.05, time_s + 0.1));
  }
  RC_ASSERT(Verdicts(recording) == std::vector(gaps.size(), kHit));
}

TEST(Limits, AgreeWithTheRulesOfThumb) {
  EXPECT_GT(EstimateShare(29, 29).low, 0.9);
  EXPECT_LT(EstimateShare(28, 28).low, 0.9);
  EXPECT_EQ(EstimateShare(0, 7).low, 0);
  EXPECT_FALSE(EstimateShare(0, 0).value);
  EXPECT_NEAR(EstimateRate(0, 2).high.value_or(0), -std::log(0.05) / 2, 1e-9);
  EXPECT_FALSE(EstimateRate(1, 0).value);
  EXPECT_FALSE(EstimateMedian({1, 2, 3, 4}).low);
  EXPECT_EQ(EstimateMedian({5, 1, 2, 3, 4}).high, 5);
}

TEST(Limits, HoldForLargeCounts) {
  EXPECT_NEAR(EstimateShare(50'000, 100'000).low.value_or(0), 0.5 - 1.645 * std::sqrt(0.25e-5),
              1e-5);
  EXPECT_NEAR(EstimateRate(10'000, 1).high.value_or(0), 10'000 + 164.5, 2);
}

}  // namespace
}  // namespace beltwatch
