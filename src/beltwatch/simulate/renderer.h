#pragma once

#include <deque>

#include "beltwatch/core/box.h"
#include "beltwatch/simulate/belt_painter.h"
#include "beltwatch/simulate/bodies.h"

namespace beltwatch {

// An object as one frame shows it. The box is tight to its visible pixels at mid-exposure. A
// sliver, at the frame's edge or going into the dark, has `label.crowd` set: neither a hit nor a
// miss.
struct Sighting {
  int id = 0;
  Label label;
};

// Draws a scene's light as it reaches the lens. Travel must never go back.
class Renderer {
 public:
  explicit Renderer(const Scene& scene);

  // Draws the belt at `travel_m`, smeared over `blur_m`, with its coal and the given objects. Those
  // whose ids are in `wedged` stand still, and so are not smeared.
  std::vector<Sighting> Render(double travel_m, float blur_m, const std::vector<Body>& objects,
                               const std::vector<int>& wedged = {});

  // Linear RGB of the last Render, before the lamp's colour.
  const cv::Mat3f& radiance() const { return radiance_; }

 private:
  // A pixel of a body, which a nearer one may yet hide.
  struct Fragment {
    cv::Point pixel;
    float nearness = 0;
    Vec3 colour;
    cv::Point2f motion;  // Over the exposure, in pixels.
    int object = -1;     // Its place among the objects, if it is one and is lit.
  };

  void UpdateLumps(double travel_m);
  void Draw(const Body& body, int object, double travel_m, float blur_m);
  void Smear();

  Scene scene_;
  BeltPainter belt_;
  std::deque<Body> lumps_;
  std::int64_t next_metre_ = std::numeric_limits<std::int64_t>::min();

  std::vector<Fragment> fragments_;
  cv::Mat1f nearness_;
  cv::Mat4f smear_;  // Colour times coverage, and coverage. All zero between frames.
  std::vector<int> smeared_;
  cv::Mat3f radiance_;
};

}  // namespace beltwatch
