#pragma once

#include "beltwatch/core/camera_settings.h"
#include "beltwatch/core/random.h"
#include "beltwatch/simulate/noise.h"
#include "beltwatch/simulate/pinhole.h"

namespace beltwatch {

// The independent streams of one seed, so that changing one thing leaves the others as they were.
enum class Stream : std::uint8_t {
  kPose,
  kLook,
  kScenery,
  kRubber,
  kLoad,
  kBed,
  kMarks,
  kLumps,
  kSchedule,
  kShapes,
  kSensor,
  kStills,
  kScars,
  kDrips,
  kDust,
  kFlashes,
  kText,
  kWeb
};
inline Random RandomFor(std::uint64_t seed, Stream stream, std::int64_t index = 0) {
  return Random(seed,
                (static_cast<std::uint64_t>(index) << 8) + static_cast<std::uint64_t>(stream));
}

struct Lamp {
  Vec3 position;
  Vec3 aim;  // A unit vector.
  Vec3 colour;
  float focus = 0;    // How fast the light falls off away from the aim.
  float ambient = 0;  // The share of the light that comes from all round.
};

// All that stays the same through a clip: the belt, its kind of coal, the camera and the lamp.
struct Scene {
  // The options must have passed CheckSimulatorOptions.
  explicit Scene(const SimulatorOptions& options);

  // Heights across the belt: of the rubber, and of the mean load or the rubber beside it.
  float RubberAt(float x) const;
  float SurfaceAt(float x) const;

  // Where the load ends on one side (-1 or 1), in metres from the centre line. A place on the belt,
  // `belt_m`, is the travel at which it passes the middle of the view.
  float LoadEdgeAt(double belt_m, int side) const;

  // From 1 in the open to 0 under the hood. Without one, the belt runs on dimly for some way.
  float LitAt(float y) const {
    const float beyond = y * away - dark_m;
    return std::max(SmoothStep(fade_m, 0, beyond), hood ? 0 : 0.19F * SmoothStep(9, 0, beyond));
  }

  // Whether a point on the belt is both in the frame and lit.
  bool Shows(const Vec3& point) const { return LitAt(point.y) > 0.5F && camera.Sees(point); }

  CameraSettings Settings() const;

  std::uint64_t seed;
  float half_width_m;
  float trough_m;
  float load_half_width_m;
  bool scars;
  double loop_m;

  Pinhole camera;
  float away;         // 1 if +y leads away from the camera, or else -1.
  float view_from_y;  // The stretch of belt that can be seen.
  float view_to_y;
  float dark_m;  // How far beyond the middle the darkness starts.
  float fade_m;
  bool hood;
  Lamp lamp;

  float coal_albedo;
  float rubber_albedo;
  float lump_m;      // The size of the bigger lumps in the bed.
  float coarseness;  // From 0, all fines, to 1.
  float glint;
  Vec3 coal_tint;
  Vec3 rubber_tint;
  Vec3 edge_tint;
};

// Between grey, at 0, and the brown of rust, mud and timber, at 1. Negative is bluish.
inline Vec3 WarmTint(float warmth) {
  return {1 + 0.42F * warmth, 1 - 0.06F * warmth, 1 - 0.58F * warmth};
}

}  // namespace beltwatch
