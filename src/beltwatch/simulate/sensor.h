#pragma once

#include "beltwatch/simulate/scene.h"

namespace beltwatch {

// The air, the lens and the sensor between a scene's light and its picture.
struct Sensor {
  // A camera set up well for the scene.
  static Sensor For(const Scene& scene, Random& random);

  // Gives a CV_8UC3 RGB picture of linear `radiance`.
  cv::Mat Capture(const cv::Mat3f& radiance, Random& random) const;

  Vec3 gain = {1, 1, 1};  // Radiance times this is 1 at white.
  float haze = 0;         // Light that dust in the air adds everywhere, as a radiance.
  float saturation = 1;   // 0 is a grey camera.
  float softness_px = 0.6F;
  float full_well = 4000;  // Electrons at white, which sets the shot noise.
  float read_noise = 2;    // In electrons.
};

}  // namespace beltwatch
