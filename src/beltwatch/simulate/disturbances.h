#pragma once

#include <vector>

#include "beltwatch/simulate/sensor.h"

namespace beltwatch {

// What comes between a scene and its picture and is no object: drips, clouds of dust, flashes of
// light, a web on the lens and the camera's own captions. All follow from the seed and the time.
class Disturbances {
 public:
  Disturbances(const Scene& scene, const Nuisances& wanted);

  // Sensor::Capture, with whatever is going on at `time_s`.
  cv::Mat Capture(const Sensor& sensor, const cv::Mat3f& radiance, double time_s,
                  Random& random) const;

  // A time for a still, at which each wanted disturbance is at work.
  double AnyBusyTime(Random& random) const;

 private:
  // Both scale the light by a coarse field's first channel, and add its second.
  void AddDust(double time_s, cv::Mat2f& field) const;
  void AddFlash(double time_s, cv::Mat2f& field) const;

  void AddDrips(double time_s, cv::Mat3f& radiance) const;
  void BurnText(double time_s, cv::Mat& rgb) const;

  std::uint64_t seed_;
  Nuisances wanted_;
  float coal_;     // The radiance of lit coal, by which the rest is measured.
  cv::Mat1f web_;  // The light that it adds.
};

}  // namespace beltwatch
