#include "beltwatch/simulate/options.h"

#include "support/support.h"

namespace beltwatch {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(SimulatorLocation, ReadsKeysAndKeepsTheOtherDefaults) {
  const SimulatorOptions options =
      ParseSimulatorLocation("sim:seed=3,speed=-2.5,seconds=20,size=320x240")
          .value_or(SimulatorOptions());
  EXPECT_EQ(options.seed, 3U);
  EXPECT_EQ(options.speed_m_per_s, -2.5);
  EXPECT_EQ(options.seconds, 20);
  EXPECT_EQ(options.size, cv::Size(320, 240));
  EXPECT_EQ(options.fps, SimulatorOptions().fps);
  EXPECT_TRUE(ParseSimulatorLocation("sim:"));
}

TEST(SimulatorLocation, LeavesOtherLocationsAlone) {
  for (const char* location : {"", "sim", "sim.mp4", "rtsp://camera/sim:"}) {
    EXPECT_FALSE(ParseSimulatorLocation(location)) << location;
  }
}

TEST(SimulatorLocation, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"sim:sped=2", "unknown key \"sped\""},  {"sim:seed", "KEY=VALUE"},
      {"sim:seed=-1", "whole, unsigned"},      {"sim:speed=2m", "must be a number"},
      {"sim:speed=", "must be a number"},      {"sim:speed=nan", "must be a number"},
      {"sim:speed=11", "from -10 to 10"},      {"sim:with=dust+rain", "\"rain\" is unknown"},
      {"sim:stop=4", "START+SECONDS"},         {"sim:fps=0", "fps is 0"},
      {"sim:size=99999x540", "width is 99999"}};
  for (const auto& [location, cause] : cases) {
    EXPECT_THAT(ErrorOf([&] { ParseSimulatorLocation(location); }),
                testing::AllOf(StartsWith(location + ": "), HasSubstr(cause)));
  }
}

TEST(SimulatorOptions, RefusesWhatCannotBeRendered) {
  const auto refusal = [](const SimulatorOptions& options) {
    return ErrorOf([&] { CheckSimulatorOptions(options); });
  };
  EXPECT_EQ(refusal({.stops = {{5, 1}, {1, 3}}}), "");
  EXPECT_THAT(refusal({.stops = {{5, 1}, {1, 3.5}}}), HasSubstr("too close"));
  EXPECT_THAT(refusal({.pose = CameraPose{.pitch_deg = 5}}), HasSubstr("pitch_deg is 5"));
  EXPECT_THAT(refusal({.objects = std::vector<SimulatedObject>{{.class_id = 3}}}),
              HasSubstr("class_id is 3"));
}

}  // namespace
}  // namespace beltwatch
