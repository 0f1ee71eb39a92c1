#include "beltwatch/plant/metrics.h"

#include <gmock/gmock.h>

namespace beltwatch {
namespace {

using testing::HasSubstr;

TEST(Metrics, FollowPrometheusConventions) {
  ServiceMetrics metrics{.cameras = {{.name = "a\"\n", .frames_analysed = 12}, {.name = "b"}}};
  for (const double delay : {0.05, 0.06, 9.0}) metrics.decision_delay.Observe(Seconds(delay));
  const std::string text = MetricsText(metrics);
  EXPECT_THAT(text, HasSubstr("# TYPE beltwatch_frames_analysed_total counter\n"
                              "beltwatch_frames_analysed_total{camera=\"a\\\"\\n\"} 12\n"
                              "beltwatch_frames_analysed_total{camera=\"b\"} 0\n"));
  EXPECT_THAT(text, HasSubstr("# TYPE beltwatch_camera_watching gauge\n"));
  EXPECT_THAT(text, HasSubstr("_seconds_bucket{le=\"0.05\"} 1\n"));
  EXPECT_THAT(text, HasSubstr("_seconds_bucket{le=\"+Inf\"} 3\n"));
  EXPECT_THAT(text, Not(AnyOf(HasSubstr("mqtt"), HasSubstr("frame_age"))));
}

}  // namespace
}  // namespace beltwatch
