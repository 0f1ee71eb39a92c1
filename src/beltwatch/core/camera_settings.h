#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "beltwatch/core/belt_geometry.h"

namespace beltwatch {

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
};

// Reads a TOML camera file. Throws Error for an unknown key or a value that breaks a rule.
CameraSettings ReadCameraFile(const std::filesystem::path& path);

// The text of a camera file that reads back as `settings`.
std::string CameraFileText(const CameraSettings& settings);

}  // namespace beltwatch
