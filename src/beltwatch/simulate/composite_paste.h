#pragma once

#include "beltwatch/core/box.h"
#include "beltwatch/simulate/scene.h"
#include "beltwatch/simulate/shapes.h"

namespace beltwatch {

// A shape of this albedo comes out as bright as the picture round it.
inline constexpr float kPasteGroundAlbedo = 0.06F;

// What all the things pasted into one picture share.
struct PasteLook {
  Lamp lamp;
  float shadow = 0.7F;  // The share of the light that a full shadow takes away.
  float saturation = 1;
  float softness_px = 0.7F;
  float smear_m = 0;  // The belt's travel during the exposure.
  float noise = 2;    // In grey levels.
};

struct PasteOptions {
  float relief_m = 0;      // The ground's roughness. What is under the ground is hidden.
  bool must_show = false;  // Refuse what would be too faint, small or buried to label.
  bool fine = false;       // Sample more finely, for a shape that is only a few pixels wide.
};

// The box round a shape as `camera` sees it. It may reach outside the picture.
Box ProjectedBounds(const Pinhole& camera, const shapes::Shape& shape);

// Draws a shape that rests on the ground at z = 0, with its shadows, in the light that the picture
// has there. Returns the box round what shows, or nothing if the picture was left as it was.
std::optional<Box> PasteShape(cv::Mat3b& rgb, const Pinhole& camera, const shapes::Shape& shape,
                              const PasteLook& look, const PasteOptions& options, Random& random);

}  // namespace beltwatch
