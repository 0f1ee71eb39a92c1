#include "beltwatch/store/test_store.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;
using std::chrono::days;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::int64_t BytesUnder(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) bytes += entry.file_size();
  }
  return static_cast<std::int64_t>(bytes);
}

TEST_F(StoreTest, AgeRemovesEventsButOnlyTheClipsOfJudgedOnes) {
  Add(100, 100);
  store().Judge(Add(100, 100), {EventVerdict::kTrue});
  now += days(60);
  Add(100, 100);
  store().Maintain();
  EXPECT_THAT(Kept(), ElementsAre(1, 2, 3));
  Close();
  now = Seconds(5);  // The monotonic clock starts again with the machine.
  store();
  now += days(31);
  store().Maintain();
  EXPECT_THAT(Kept(), ElementsAre(2, 3));
  EXPECT_EQ(store().FindEvent(2)->clip, "");
  EXPECT_EQ(BytesUnder(options.path / "evidence"), 300);
  EXPECT_EQ(store().ListAudit({}, 10).size(), 1);
  now += days(400);
  store().Maintain();
  EXPECT_THAT(store().ListAudit({}, 10), IsEmpty());
}

TEST_F(StoreTest, AStepOfTheCalendarClockPurgesNothing) {
  for (const int years : {-57, 0, 30}) {
    EventRecord event = TestEvent(store().NextEventId());
    event.time = UtcNow() + std::chrono::years(years);
    store().PutEvent(event, "picture");
    store().Maintain();
  }
  EXPECT_THAT(Kept(), ElementsAre(1, 2, 3));
}

TEST_F(StoreTest, IdsGoOnAfterRetentionEmptiesTheStore) {
  Add();
  now += days(91);
  store().Maintain();
  EXPECT_THAT(Kept(), IsEmpty());
  EXPECT_TRUE(fs::is_empty(options.path / "evidence"));
  Close();
  fs::remove(options.path / "event-ids");
  EXPECT_GT(Add(), 1);
}

TEST_F(StoreTest, TheQuotaTakesOldClipsThenOldEventsAndSparesVerdicts) {
  options.quota_bytes = 1'000'000;
  store().Judge(Add(50'000), {EventVerdict::kFalse});
  for (int i = 0; i < 20; ++i) {
    Add(50'000, 200'000);
    store().Maintain();
    EXPECT_LE(store().status().used_bytes, options.quota_bytes);
    EXPECT_LE(BytesUnder(options.path / "evidence"), store().status().used_bytes);
  }
  EXPECT_GT(store().status().used_bytes, 700'000);
  EXPECT_TRUE(store().FindEvent(1));
  EXPECT_FALSE(store().FindEvent(2));
  EXPECT_EQ(store().FindEvent(17).value().clip, "");
  EXPECT_NE(store().FindEvent(21).value().clip, "");
  EXPECT_EQ(store().status().fault, "");
}

TEST_F(StoreTest, VerdictsCannotCrowdOutNewEvents) {
  options.quota_bytes = 1'000'000;
  for (int i = 0; i < 15; ++i) {
    const std::int64_t id = Add(100'000);
    store().Maintain();
    EXPECT_TRUE(store().Judge(id, {EventVerdict::kTrue}));
  }
}

TEST_F(StoreTest, ADiskFilledByOthersIsAFaultAndDoesNotEmptyTheStore) {
  options.quota_bytes = 5'000'000;
  options.min_free_bytes = std::int64_t{1} << 60;
  for (int i = 0; i < 10; ++i) Add(100'000);
  for (int i = 0; i < 3; ++i) store().Maintain();
  EXPECT_THAT(Kept(), ElementsAre(7, 8, 9, 10));
  EXPECT_THAT(store().status().fault, HasSubstr("the disk is full"));
  EXPECT_EQ(store().FindEvent(Add(100, 100)).value().clip, "");
}

}  // namespace
}  // namespace beltwatch
