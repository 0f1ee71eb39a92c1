#include "beltwatch/dataset/yolo_text.h"

#include <rapidcheck.h>

#include "support/support.h"

namespace beltwatch {
namespace {

using testing::HasSubstr;

TEST(YoloText, ReadsARowHoweverItIsSpelt) {
  for (const char* text :
       {"2 0.5 0.25 0.5 0.25", "\uFEFF2 .5 .25 .5 .25\r\n\r\n", "2.0\t5e-1\t+0.25\t0.5\t0.25\r",
        "2 0,5 0,25 0,5 0,25", "2,0.5,0.25,0.5,0.25", "2, 0.5, 0.25, 0.5, 0.25",
        "2;0,5;0,25;0,5;0,25", "# by hand\n2 0.5 0.25 0.5 0.25 # rod",
        "2 0.25 0.125 0.75 0.2 0.5 0.375", "2 0.5 0.25 0.5 0.25 0.93"}) {
    const YoloText parsed = ParseYoloText(text);
    ASSERT_EQ(parsed.rows.size(), 1) << text << ": " << parsed.cause;
    const Extent& e = parsed.rows[0].extent;
    EXPECT_EQ(parsed.rows[0].class_id, 2) << text;
    EXPECT_THAT((std::array{e.x1, e.y1, e.x2, e.y2}),
                testing::ElementsAre(0.25, 0.125, 0.75, 0.375))
        << text;
  }
}

TEST(YoloText, NamesTheBadLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"0 0.5 0.5 0.1", "has 4 numbers"},
      {"stone 0.5 0.5 0.1 0.1", "\"stone\" is not a number"},
      {"0 nan 0.5 0.1 0.1", "is not a number"},
      {"0 1e999 0.5 0.1 0.1", "is not a number"},
      {"-1 0.5 0.5 0.1 0.1", "whole number"},
      {"0.5 0.5 0.5 0.1 0.1", "whole number"},
      {"0 320 240 50 50", "not pixels"},
      {std::string("0\0 \0", 4), "UTF-8"}};
  for (const auto& [row, cause] : cases) {
    const YoloText parsed = ParseYoloText("0 0.5 0.5 0.1 0.1\r\n\r\n" + row);
    EXPECT_EQ(parsed.bad_line, 3) << row;
    EXPECT_THAT(parsed.cause, HasSubstr(cause));
  }
}

TEST(YoloText, GivesSoundRowsOrACauseForAnyText) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<std::string> pieces = {"0 ", "1 ", "0.5 ", ".5 ", "\n", ",", "-", "e9", "#"};
    std::string text = "0 .5 .5 .5 ";
    for (const auto& piece :
         *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
      text += piece;
    }
    const YoloText parsed = ParseYoloText(text);
    RC_ASSERT(!parsed.rows.empty() || !parsed.cause.empty());
    for (const YoloRow& row : parsed.rows) RC_ASSERT(row.extent.Within(1, 1, 1));
  }));
}

}  // namespace
}  // namespace beltwatch
