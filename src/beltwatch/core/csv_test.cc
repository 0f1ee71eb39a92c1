#include "beltwatch/core/csv.h"

#include <gtest/gtest.h>

namespace beltwatch {
namespace {

TEST(Csv, QuotesOnlyWhatNeedsIt) {
  EXPECT_EQ(CsvLine({"tail-5", "", "a,b", "say \"x\"", "two\nlines"}),
            "tail-5,,\"a,b\",\"say \"\"x\"\"\",\"two\nlines\"\r\n");
}

TEST(Csv, NoCellCanStartAFormula) {
  EXPECT_EQ(CsvLine({"=1", "+1", "-1", "@a", " =1"}), "'=1,'+1,'-1,'@a, '=1\r\n");
  EXPECT_EQ(CsvLine({"a;=1", "\t=1"}), "\"a;'=1\",\"\t'=1\"\r\n");
}

}  // namespace
}  // namespace beltwatch
