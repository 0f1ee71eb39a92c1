#include "beltwatch/dataset/jitter.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

namespace beltwatch {
namespace {

constexpr float kMinShownShare = 0.3F;
constexpr float kMinSidePixels = 3;

// A factor between `least` and `most`, drawn toward 1 as `strength` falls.
float Factor(float least, float most, float strength, Random& random) {
  return std::pow(random.LogUniform(least, most), strength);
}

cv::Matx22f RandomLinearMap(float strength, Random& random) {
  const auto sign = [&](float chance) { return random.Chance(chance * strength) ? -1.0F : 1.0F; };
  const float zoom = Factor(0.55F, 1.35F, strength, random);
  // Recorders squeeze 16:9 into 4:3 or a square, so the same belt comes in many proportions.
  const float most_stretch = random.Chance(0.4F) ? 1.35F : 1.08F;
  const float stretch = Factor(1 / most_stretch, most_stretch, strength, random);
  const float mirror = strength > 0 && random.Chance(0.5F) ? -1 : 1;
  const cv::Matx22f scale(zoom * stretch * mirror, 0, 0, zoom / stretch * sign(0.12F));
  float angle = random.Chance(0.4F) ? random.Uniform(-0.14F, 0.14F) * strength : 0;
  if (random.Chance(0.12F * strength)) angle += std::numbers::pi_v<float> / 2;
  return cv::Matx22f(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle)) * scale;
}

// Boxes the ellipse inside the box. Boxing its corners would swell a lump's box at every turn.
Box Mapped(const Box& box, const cv::Matx22f& map, cv::Point2f shift) {
  return Box::Around(map * box.center() + shift,
                     {std::hypot(map(0, 0) * box.width(), map(0, 1) * box.height()),
                      std::hypot(map(1, 0) * box.width(), map(1, 1) * box.height())});
}

// Where a picture's middle goes along one axis, from the tile's middle: near `wish`, but leaving
// as little of the tile empty as the sizes allow, give or take `slack`.
float Position(float wish, float picture, float tile, float slack) {
  const float room = std::abs(picture - tile) / 2 + slack * tile;
  return std::clamp(wish, -room, room);
}

}  // namespace

void KeepShown(const Label& label, const Box& shown, std::vector<Label>& labels) {
  if (std::min(shown.width(), shown.height()) <= 0) return;
  const bool scant = shown.area() < kMinShownShare * label.box.area() ||
                     std::max(shown.width(), shown.height()) < kMinSidePixels;
  labels.push_back({label.class_id, shown, label.crowd || scant});
}

void PlaceJittered(const LabelledPicture& source, cv::Rect tile, float strength, Random& random,
                   LabelledPicture& target) {
  const cv::Matx22f map = RandomLinearMap(strength, random);
  const Box whole = Mapped(Box::Of(source.rgb.size()), map, {});
  const Box window = Box::Of(cv::Rect2f(tile));

  cv::Point2f wish{whole.width() * random.Uniform(-0.4F, 0.4F),
                   whole.height() * random.Uniform(-0.4F, 0.4F)};
  if (!source.labels.empty() && random.Chance(0.7F)) {
    const Box& object = source.labels[random.Below(source.labels.size())].box;
    wish = whole.center() - map * object.center() +
           cv::Point2f{window.width() * random.Uniform(-0.4F, 0.4F),
                       window.height() * random.Uniform(-0.4F, 0.4F)};
  }
  const float slack = random.Uniform(0, 0.06F) * strength;
  const cv::Point2f shift = window.center() - whole.center() +
                            cv::Point2f(Position(wish.x, whole.width(), window.width(), slack),
                                        Position(wish.y, whole.height(), window.height(), slack));

  // OpenCV counts from pixels' centres, and boxes from their corners.
  const cv::Point2f half(0.5F, 0.5F);
  const cv::Point2f offset = shift - cv::Point2f(tile.tl()) + map * half - half;
  cv::Mat part = target.rgb(tile);
  cv::warpAffine(source.rgb, part,
                 cv::Matx23f(map(0, 0), map(0, 1), offset.x, map(1, 0), map(1, 1), offset.y),
                 tile.size());
  for (Label label : source.labels) {
    label.box = Mapped(label.box, map, shift);
    KeepShown(label, Intersection(label.box, window), target.labels);
  }
}

void JitterColour(cv::Mat& rgb, float strength, Random& random) {
  const bool dark = random.Chance(0.12F * strength);
  const float gain = dark ? random.LogUniform(0.18F, 0.6F) : Factor(0.6F, 1.6F, strength, random);
  const float gamma = Factor(0.75F, 1.33F, strength, random);
  const float haze = random.Chance(0.2F * strength) ? random.Uniform(0, 0.25F) : 0;
  const float saturation =
      random.Chance(0.12F * strength) ? 0 : Factor(0.5F, 1.7F, strength, random);

  cv::Mat curve(1, 256, CV_8U);
  for (int i = 0; i < 256; ++i) {
    constexpr float kPivot = 90;  // A belt's usual grey, which the gamma leaves in place.
    const float value = kPivot * std::pow(static_cast<float>(i) / kPivot, gamma);
    curve.at<uchar>(i) =
        cv::saturate_cast<uchar>(gain * std::lerp(value, kPivot, i > 0 ? haze : 0));
  }
  cv::LUT(rgb, curve, rgb);

  const cv::Matx33f grey = cv::Matx31f::ones() * cv::Matx13f(0.299F, 0.587F, 0.114F);
  const cv::Vec3f tint{Factor(0.9F, 1.11F, strength, random), 1,
                       Factor(0.88F, 1.14F, strength, random)};
  const cv::Matx33f mix = saturation * cv::Matx33f::eye() + (1 - saturation) * grey;
  cv::transform(rgb, rgb, saturation > 0 ? cv::Matx33f::diag(tint) * mix : mix);

  if (random.Chance(0.1F * strength)) {
    cv::GaussianBlur(rgb, rgb, {}, random.Uniform(0.5F, 1.4F), 0,
                     cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  }
  if (dark || random.Chance(0.1F * strength)) {
    cv::Mat noise(rgb.size(), CV_8SC3);
    // Given a plain number here, OpenCV 5.0 leaves the other channels' spread uninitialised.
    const cv::Scalar spread = cv::Scalar::all(random.Uniform(0.5F, dark ? 3 : 6));
    cv::RNG(random.Next()).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), spread);
    cv::add(rgb, noise, rgb, cv::noArray(), CV_8U);
  }
}

}  // namespace beltwatch
