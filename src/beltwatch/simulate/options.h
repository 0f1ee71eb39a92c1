#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace beltwatch {

// The simulator's class ids, and their names.
enum SimulatedClass : std::uint8_t { kStone, kIron, kWood };
inline constexpr std::array<std::string_view, 3> kSimulatedClasses = {"stone", "iron", "wood"};

// The belt is at rest from `start_s` for `duration_s`. It slows down for kRampSeconds before that
// and speeds up for as long after.
struct BeltStop {
  double start_s = 0;
  double duration_s = 0;
};
inline constexpr double kRampSeconds = 0.5;

// The camera looks at the belt's centre line.
struct CameraPose {
  float yaw_deg = 0;     // 0 looks along the belt; at 90 it runs from left to right.
  float pitch_deg = 45;  // Below the horizontal; 90 is straight down.
  float roll_deg = 0;
  float field_of_view_deg = 65;  // Across the frame's longer side.
  float belt_share = 0.45F;      // How much of the frame the belt's width takes, at the middle.
};

struct SimulatedObject {
  int id = 0;  // Given by the simulator, from 1 in order of time.
  int class_id = kStone;
  double time_s = 0;     // When it is nearest the middle of the view.
  double size_mm = 400;  // Its longest extent.
  // Left out, these follow from the seed. Both are limited so that the object stays on the belt.
  std::optional<float> across;     // From -1 at one edge to 1 at the other.
  std::optional<float> angle_deg;  // Of its length; 0 lies along the belt.
  double wedged_s = 0;  // How long it sticks in the middle of the view before it rides on.
};

// What troubles a camera on a normal belt. See Disturbances.
struct Nuisances {
  bool drips = false;
  bool dust = false;
  bool flashes = false;
  bool text = false;
  bool web = false;
};

// What is left out here follows from the seed.
struct SimulatorOptions {
  std::uint64_t seed = 1;
  cv::Size size = {960, 540};
  double fps = 25;
  double seconds = 10;
  double speed_m_per_s = 2;  // Negative runs toward the camera.
  std::vector<BeltStop> stops;

  std::optional<CameraPose> pose;
  double belt_width_mm = 1200;
  std::optional<double> load;  // From 0, a bare belt, to 1.
  double light = 1;            // Scales the lamp. The camera's gain stays, so less is darker.
  double exposure_s = 0.004;
  bool scars = false;   // Scratches and splices in the rubber, which are not objects.
  double loop_m = 120;  // The belt's whole length, after which they come round again.
  Nuisances nuisances;

  double spacing_m = 3;                                 // The mean distance between objects.
  std::optional<std::vector<SimulatedObject>> objects;  // Replaces the seeded ones.
};

// Throws Error, naming the field, its value and the rule.
void CheckSimulatorOptions(const SimulatorOptions& options);

// Read "960x540" and "START,SECONDS". Throw Error for anything else.
cv::Size ParseFrameSize(std::string_view text);
BeltStop ParseBeltStop(std::string_view text);

// Turns on scars, drips, dust, flashes, text, web or all. Throws Error for another name.
void AddNuisance(SimulatorOptions& options, std::string_view name);

// Replaces the objects with one bolt that rides in, and from `time_s` on is wedged.
void WedgeBolt(SimulatorOptions& options, double time_s);

// Reads "sim:" or "sim:seed=3,speed=2,seconds=20". Gives nothing for a location of another kind,
// and throws Error for an unknown key or a bad value.
std::optional<SimulatorOptions> ParseSimulatorLocation(const std::string& location);

}  // namespace beltwatch
