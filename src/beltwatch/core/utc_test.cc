#include "beltwatch/core/utc.h"

#include <gtest/gtest.h>

#include "beltwatch/core/error.h"

namespace beltwatch {
namespace {

TEST(Utc, ReadsZonesFractionsAndDates) {
  EXPECT_EQ(ParseUtc("1970-01-02").time_since_epoch().count(), 86'400'000);
  EXPECT_EQ(UtcText(ParseUtc("2027-01-02T14:05:09Z")), "2027-01-02T14:05:09.000Z");
  EXPECT_EQ(UtcText(ParseUtc("2027-01-02T14:05:09.25Z")), "2027-01-02T14:05:09.250Z");
  EXPECT_EQ(UtcText(ParseUtc("2027-01-02T04:05:09.123456+08:00")), "2027-01-01T20:05:09.123Z");
  EXPECT_EQ(UtcText(ParseUtc("9999-12-31")), "9999-12-31T00:00:00.000Z");
}

TEST(Utc, RefusesWhatIsNoTimeOrHasNoZone) {
  for (const char* text : {"", "today", "2027-02-30", "2027-01-02T14:05:09", "2027-01-02T25:00:00Z",
                           "2027-01-02 and more", "2027-01-02T14:05:1e300Z"}) {
    EXPECT_THROW(ParseUtc(text), Error) << text;
  }
}

}  // namespace
}  // namespace beltwatch
