#include "beltwatch/simulate/sensor.h"

#include <opencv2/imgproc.hpp>

namespace beltwatch {
namespace {

constexpr float kGamma = 1.55F;  // Surveillance cameras are set to more contrast than sRGB has.
constexpr float kLevelsPerWhite = 16384;  // So 16 bits reach four times white.
constexpr size_t kNormals = 1 << 16;

// Gamma, with a shoulder that rolls the highlights off.
const std::vector<std::uint8_t>& ToneCurve() {
  static const auto curve = [] {
    std::vector<std::uint8_t> levels(1 << 16);
    for (size_t i = 0; i < levels.size(); ++i) {
      const float light = std::tanh(static_cast<float>(i) / kLevelsPerWhite);
      levels[i] = cv::saturate_cast<std::uint8_t>(255 * std::pow(light, 1 / kGamma));
    }
    return levels;
  }();
  return curve;
}

// Each row of a picture takes its noise from a random place in this.
const std::vector<float>& Normals() {
  static const auto normals = [] {
    Random random(0);
    std::vector<float> values(2 * kNormals);
    for (float& value : values) value = random.Normal();
    return values;
  }();
  return normals;
}

}  // namespace

Sensor Sensor::For(const Scene& scene, Random& random) {
  const float metered = 0.7F * scene.coal_albedo + 0.3F * scene.rubber_albedo;
  return {.gain = scene.lamp.colour * (random.Uniform(0.18F, 0.28F) / metered),
          .haze = metered * random.LogUniform(0.02F, 0.14F),
          .saturation = random.Uniform(0.5F, 0.85F),
          .softness_px = random.Uniform(0.6F, 0.85F),
          .full_well = random.LogUniform(1500, 6000)};
}

cv::Mat Sensor::Capture(const cv::Mat3f& radiance, Random& random) const {
  const cv::Matx33f grey = cv::Vec3f::all(1) * cv::Matx13f(0.3F, 0.59F, 0.11F);
  const cv::Matx33f mix = (cv::Matx33f::eye() * saturation + grey * (1 - saturation)) *
                          cv::Matx33f::diag(cv::Vec3f(gain)) * kLevelsPerWhite;
  const cv::Vec3f veil = mix * cv::Vec3f::all(haze);
  const std::uint8_t* curve = ToneCurve().data();
  cv::Mat3b rgb(radiance.size());
  cv::Mat3f mixed;
  cv::Mat3w levels;
  const cv::Matx34f affine = {mix(0, 0), mix(0, 1), mix(0, 2), veil[0],   mix(1, 0), mix(1, 1),
                              mix(1, 2), veil[1],   mix(2, 0), mix(2, 1), mix(2, 2), veil[2]};
  for (int y = 0; y < rgb.rows; ++y) {
    cv::transform(radiance.row(y), mixed, affine);
    mixed.convertTo(levels, CV_16U);
    const auto* in = levels.ptr<std::uint16_t>();
    std::transform(in, in + 3 * levels.total(), rgb.ptr(y),
                   [=](std::uint16_t level) { return curve[level]; });
  }
  const int side = 2 * cvCeil(1.5F * softness_px) + 1;
  cv::GaussianBlur(rgb, rgb, {side, side}, softness_px);

  // Shot and read noise, carried through the gamma curve. Cameras smooth colour noise away.
  std::array<float, 256> deviation{};
  for (size_t level = 0; level < deviation.size(); ++level) {
    const float light = std::pow(static_cast<float>(level) / 255, kGamma);
    const float spread = std::sqrt(light * full_well + read_noise * read_noise) / full_well;
    deviation.at(level) = 255 * std::pow(light + spread, 1 / kGamma) - static_cast<float>(level);
  }
  for (int y = 0; y < rgb.rows; ++y) {
    const float* normals = &Normals()[random.Below(kNormals)];
    cv::Vec3b* row = rgb[y];
    for (int x = 0, width = rgb.cols; x < width; ++x) {
      const int noise = cvRound(normals[x] * deviation[row[x][1]]);
      for (std::uint8_t& level : row[x].val) level = cv::saturate_cast<std::uint8_t>(level + noise);
    }
  }
  return rgb;
}

}  // namespace beltwatch
