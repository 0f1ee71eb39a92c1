#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "beltwatch/core/belt_geometry.h"

namespace beltwatch {

// What the service does about an object, from the least to the most.
enum class AlarmAction : std::uint8_t { kLog, kWarn, kStop };

std::string_view AlarmActionName(AlarmAction action);

struct ClassRule {
  std::optional<AlarmAction> action;  // The camera's default otherwise.
  std::optional<double> min_size_mm;
};

// What is known about one camera and its belt. Everything is optional.
struct CameraSettings {
  std::string name;
  std::string source;
  std::optional<BeltCorners> belt_corners;
  std::optional<double> belt_width_mm;
  std::optional<double> belt_length_mm;  // Between the near and the far corners.
  std::optional<double> belt_speed_m_per_s;
  // "none", a method or a model file. Empty leaves it to the detector.
  std::string enhance;

  // The camera's login, with any characters. It replaces one in the source.
  std::string user;
  std::string password;

  // These are for the service.
  std::map<std::string, ClassRule> rules;  // By class.
  AlarmAction default_action = AlarmAction::kStop;
  AlarmAction wedged_action = AlarmAction::kWarn;
  std::optional<int> plc_slot;
};

// Reads a TOML camera file. Throws Error for an unknown key or a value that breaks a rule.
CameraSettings ReadCameraFile(const std::filesystem::path& path);

// The text of a camera file that reads back as `settings`.
std::string CameraFileText(const CameraSettings& settings);

// The same without the format, and so also what stands under a site's [[camera]] heading.
std::string CameraKeysText(const CameraSettings& settings);

}  // namespace beltwatch
