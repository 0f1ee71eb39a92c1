#include "beltwatch/core/camera_settings.h"

#include "support/support.h"

namespace beltwatch {
namespace {

CameraSettings Read(std::string_view text) {
  const ScratchFolder folder;
  return ReadCameraFile(folder.Write("tail.toml", text));
}

TEST(CameraFile, ReadsAsWindowsSavesIt) {
  const CameraSettings camera = Read(
      "\xEF\xBB\xBFname = \"五部机尾\"\r\n\r\nbelt_width_mm = 1200\r\n"
      "belt_corners = [[-0.06, 1], [0.58, 1.0], [0.72, 0], [0.545, 0.0]]\r\n");
  EXPECT_EQ(camera.name, "五部机尾");
  EXPECT_EQ(camera.belt_width_mm, 1200);
  EXPECT_EQ(camera.belt_corners, (BeltCorners{{{-0.06, 1}, {0.58, 1}, {0.72, 0}, {0.545, 0}}}));
  EXPECT_FALSE(camera.belt_length_mm);
}

TEST(CameraFile, ReadsWhatItWrites) {
  const CameraSettings camera{"a \"b\"\n", "rtsp://host/x", kWholeFrame, 800.5, 3000, 2.5};
  const CameraSettings read = Read(CameraFileText(camera));
  EXPECT_EQ(read.name, camera.name);
  EXPECT_EQ(read.belt_speed_m_per_s, 2.5);
  EXPECT_EQ(CameraFileText(read), CameraFileText(camera));
}

TEST(CameraFile, KeepsLoginsAndRules) {
  const CameraSettings camera = Read(CameraFileText(Read(R"(
      user = "admin"
      password = 'p@:/#%"\'
      default_action = "Log"
      plc_slot = 5
      rules."大 块" = { min_size_mm = 300 }
      rules.iron = "stop")")));
  EXPECT_EQ(camera.password, R"(p@:/#%"\)");
  EXPECT_EQ(camera.default_action, AlarmAction::kLog);
  EXPECT_EQ(camera.plc_slot, 5);
  EXPECT_EQ(camera.rules.at("大 块").min_size_mm, 300);
  EXPECT_FALSE(camera.rules.at("大 块").action);
  EXPECT_EQ(camera.rules.at("iron").action, AlarmAction::kStop);
}

TEST(CameraFile, DoesNotQuoteAPasswordThatItCannotRead) {
  EXPECT_THAT(
      ErrorOf([] { Read("password = 123456789012345678901234"); }),
      testing::AllOf(testing::HasSubstr("tail.toml:1"), testing::Not(testing::HasSubstr("2345"))));
}

TEST(CameraFile, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"\nbelt_widht_mm = 1200", "tail.toml:2: unknown setting \"belt_widht_mm\""},
      {"belt_width_mm = 1.2", "must be from 50"},
      {"belt_width_mm = nan", "must be from 50"},
      {"belt_width_mm = \"1200\"", "must be a number"},
      {"belt_corners = [[0, 1], [1, 1], [0, 0], [1, 0]]", "crossed"},
      {"belt_corners = [[0, 1], [1, 1], [0.4, 0.8], [0, 0]]", "convex"},
      {"belt_corners = [[0, 0], [0, 0], [0, 0], [0, 0]]", "convex"},
      {"belt_corners = [[0, 640], [600, 640], [400, 0], [200, 0]]", "not pixels"},
      {"belt_corners = [[2, 1], [3, 1], [3, 0], [2, 0]]", "enclose less"},
      {"belt_corners = [[0, 1], [1, 1], [1, 0]]", "four [x, y] pairs"},
      {"[[camera]]\nname = \"a\"", "no [camera] heading"},
      {"[rules.iron]\naction = \"halt\"", "tail.toml:2: action is \"halt\""},
      {"rules.iron.min_size = 3", "a rule has action and min_size_mm"},
      {"plc_slot = 1.5", "whole number"},
      {"format = 2", "format = 1 only"},
      {"name = ", "not valid UTF-8 TOML"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(ErrorOf([&] { Read(text); }), testing::HasSubstr(cause));
  }
}

TEST(BeltGeometry, MapsTheCornersToTheUnitSquareInPerspective) {
  const BeltGeometry geometry({{{0, 1}, {1, 1}, {0.75, 0}, {0.25, 0}}}, {400, 300});
  EXPECT_LT(cv::norm(geometry.BeltFromImage({300, 0}) - cv::Point2d(1, 1)), 1e-6);
  // The diagonals cross at the belt's middle, a third of the way down.
  EXPECT_LT(cv::norm(geometry.ImageFromBelt({0.5, 0.5}) - cv::Point2d(200, 100)), 1e-4);
}

}  // namespace
}  // namespace beltwatch
