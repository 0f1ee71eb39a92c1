#include "beltwatch/dataset/plot.h"

#include "beltwatch/dataset/html.h"
#include "support/support.h"

namespace beltwatch {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Plot, PutsTheEndsOfTheAxesAtTheFrame) {
  const std::string svg = Plot({"t", {"x", 0, 10}, {"y", 0, 1}}, {{"loss", {{0, 0}, {10, 1}}}});
  EXPECT_THAT(svg, HasSubstr(R"(points="58.0,240.0 366.0,10.0 ")"));
  EXPECT_THAT(svg, HasSubstr(">0.6</text>"));
}

TEST(Plot, DrawsAnyDataWithFiniteNumbers) {
  const double nan = std::nan("");
  for (const std::vector<double>& values :
       std::vector<std::vector<double>>{{}, {0}, {5, 5}, {nan, 1, HUGE_VAL}, {-1e12, 1e-12}}) {
    Series series;
    for (const double value : values) series.points.emplace_back(value, value);
    EXPECT_THAT(Plot({}, {series}) + Histogram({}, values),
                testing::AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  }
}

TEST(Plot, StaysSmallForManyPoints) {
  EXPECT_LT(Plot({}, {{"", std::vector<cv::Point2d>(100'000), Mark::kDots}}).size(), 100'000);
}

TEST(Html, KeepsTextAsText) {
  const std::string text = "<u a='\"&";
  const cv::Mat rgb(8, 8, CV_8UC3, cv::Scalar::all(0));
  const std::string page =
      HtmlPage(text, HtmlHeading(text) + HtmlParagraph(text) + HtmlTable({{text}, {text}}) +
                         HtmlPicture(rgb, {{{0, 0, 4, 4}, text}}, text) +
                         Plot({text, {text}, {text}}, {{text, {{0, 0}}}}));
  EXPECT_THAT(page, Not(HasSubstr("<u")));
  EXPECT_THAT(page, HasSubstr("&#60;u a=&#39;&#34;&#38;"));
}

}  // namespace
}  // namespace beltwatch
