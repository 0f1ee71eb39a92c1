#include "beltwatch/alarm/alarm_board.h"

#include "support/support.h"
// After gtest.
#include <rapidcheck/gtest.h>

#include "beltwatch/alarm/rules.h"

namespace beltwatch {
namespace {

using enum AlarmAction;
using namespace std::chrono_literals;

TEST(Rules, GoByClassAndSize) {
  const CameraSettings camera{.belt_width_mm = 1200,
                              .rules = {{"Stone", {.min_size_mm = 300}}, {"wood", {kLog}}},
                              .default_action = kWarn};
  EXPECT_EQ(ActionFor(camera, "stone", 299), kLog);
  EXPECT_EQ(ActionFor(camera, "stone", 300), kWarn);
  EXPECT_EQ(ActionFor(camera, "stone", std::nullopt), kWarn);
  EXPECT_EQ(ActionFor(camera, "wood", 900), kLog);
  EXPECT_EQ(ActionFor({}, "iron", 10), kStop);
  EXPECT_EQ(ErrorOf([&] { CheckRules(camera, {"stone", "wood"}); }), "");
  EXPECT_THAT(ErrorOf([&] { CheckRules(camera, {"stone"}); }), testing::HasSubstr("\"wood\""));
  EXPECT_THAT(ErrorOf([] { CheckRules({.rules = {{"a", {}}, {"A", {}}}}, {"a"}); }),
              testing::HasSubstr("two rules"));
}

TEST(AlarmBoard, CountsFollowersAndLetsAStopReplaceAWarning) {
  AlarmBoard board;
  board.Raise({.event_id = 1, .camera = "a", .action = kWarn});
  board.Raise({.event_id = 2, .camera = "a", .action = kStop, .travelled_m = 0});
  board.Acknowledge(2);
  board.Raise({.event_id = 3, .camera = "a", .action = kWarn});
  board.Raise({.event_id = 3, .camera = "a", .action = kStop}, true);
  board.Raise({.event_id = 4, .camera = "a", .action = kWarn, .wedged = true});
  board.Travel("a", 1.5);
  board.Travel("b", 9);
  ASSERT_EQ(board.alarms().size(), 2);
  const Alarm& stop = board.alarms()[0];
  EXPECT_EQ(stop.event_id, 2);
  EXPECT_EQ(stop.followers, 1);
  EXPECT_FALSE(stop.acknowledged);
  EXPECT_EQ(stop.travelled_m, 1.5);
}

RC_GTEST_PROP(AlarmBoard, ReleasesAStopOnlyOnItsOwnReset,
              (const std::vector<std::uint8_t>& moves)) {
  AlarmBoard board;
  std::int64_t events = 0;
  std::int64_t stop = 0;
  for (const int move : moves) {
    const std::int64_t id = move / 6 % (events + 1);
    if (move % 6 == 0) board.Raise({.event_id = ++events, .camera = "a", .action = kWarn});
    if (move % 6 == 1) board.Raise({.event_id = ++events, .camera = "a", .action = kStop});
    if (move % 6 == 1 && stop == 0) stop = events;
    if (move % 6 == 2) board.Acknowledge(id);
    if (move % 6 == 3) board.Shelve({.camera = "a"});
    if (move % 6 == 4) board = AlarmBoard(board.alarms());
    if (move % 6 == 5) board.Reset(id);
    if (move % 6 == 5 && id == stop) stop = 0;
    const auto found = std::ranges::find(board.alarms(), kStop, &Alarm::action);
    RC_ASSERT((found == board.alarms().end() ? 0 : found->event_id) == stop);
  }
}

TEST(AlarmBoard, ShelvesOneClassUntilItExpires) {
  AlarmBoard board;
  const std::chrono::steady_clock::time_point start;
  board.Shelve({.camera = "a", .class_name = "wood", .expiry = start + 10s});
  EXPECT_TRUE(board.Expire(start + 9s).empty());
  EXPECT_TRUE(board.Shelved("a", "wood"));
  EXPECT_FALSE(board.Shelved("a", "iron"));
  EXPECT_FALSE(board.Shelved("b", "wood"));
  EXPECT_EQ(board.Expire(start + 10s).size(), 1);
  EXPECT_FALSE(board.Shelved("a", "wood"));
}

}  // namespace
}  // namespace beltwatch
