#include "beltwatch/dataset/degrade.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

namespace beltwatch {
namespace {

constexpr float kGamma = 2.2F;
constexpr int kBlock = 8;
constexpr int kMostMeanGrey = 95;
constexpr int kLeastMeanGrey = 8;  // Darker than this, nobody could find the objects.

using Block = cv::Matx<float, kBlock, kBlock>;

const Block& CosineBasis() {
  static const Block basis = [] {
    Block rows;
    cv::dct(Block::eye(), rows, cv::DCT_ROWS);
    return rows.t();
  }();
  return basis;
}

// Each row takes its noise from a random place in this.
const cv::Mat1f& NoiseTable() {
  static const cv::Mat1f table = [] {
    cv::Mat1f values(1, 1 << 16);
    cv::RNG(1).fill(values, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(1));
    return values;
  }();
  return table;
}

// A smooth field of grey levels through random values at a few points.
template <typename Draw>
cv::Mat Field(cv::Size size, int points, const Draw& draw) {
  cv::Mat3b field(points, points);
  for (cv::Vec3b& value : field) value = cv::Vec3b::all(cv::saturate_cast<uchar>(draw()));
  cv::resize(field, field, {32, 32}, 0, 0, cv::INTER_CUBIC);
  cv::resize(field, field, size);
  return field;
}

void LightUnevenly(cv::Mat& rgb, Random& random) {
  constexpr float kUnit = 80;
  const auto gain = [&] { return kUnit * random.LogUniform(0.45F, 1.7F); };
  cv::multiply(rgb, Field(rgb.size(), 3, gain), rgb, 1 / kUnit);
}

void AddHaze(cv::Mat& rgb, Random& random) {
  const float level = random.Uniform(60, 190);
  const float share = random.Uniform(0.1F, 0.5F);
  const auto veil = [&] { return level * random.Uniform(0.6F, 1.3F); };
  cv::addWeighted(rgb, 1 - share, Field(rgb.size(), 4, veil), share, 0, rgb);
}

void AddGlare(cv::Mat& rgb, Random& random) {
  const auto glare = [&] { return random.Chance(0.08F) ? random.Uniform(60, 230) : 0; };
  rgb += Field(rgb.size(), 4 + random.Below(4), glare);
}

void MakeGrey(cv::Mat& rgb, Random& random) {
  // Under an infrared lamp rock is often far brighter than coal, to the point of burning out.

  cv::Mat grey;
  cv::cvtColor(rgb, grey, cv::COLOR_RGB2GRAY);
  const double most_gain = std::max(kMostMeanGrey / (cv::mean(grey, grey > 0)[0] + 1), 1.0);
  const double gain =
      random.Chance(0.4F) ? std::min<double>(random.Uniform(1.2F, 2), most_gain) : 1;
  cv::cvtColor(grey * gain, rgb, cv::COLOR_GRAY2RGB);
}

void Sharpen(cv::Mat& rgb, Random& random) {
  const float amount = random.Uniform(0.5F, 2);
  cv::Mat soft;
  cv::GaussianBlur(rgb, soft, {5, 5}, 0);
  cv::addWeighted(rgb, 1 + amount, soft, -amount, 0, rgb);
}

void BurnInText(cv::Mat& rgb, Random& random) {
  thread_local cv::FontFace font("sans");
  const std::array<cv::Scalar, 5> colours = {
      {{255, 255, 255}, {255, 255, 255}, {255, 255, 40}, {40, 255, 40}, {255, 40, 40}}};
  const std::array<std::string, 4> texts = {
      fmt::format("20{}-0{}-1{}", 10 + random.Below(30), 1 + random.Below(9), random.Below(10)),
      fmt::format("1{}:{}:{}", random.Below(10), 10 + random.Below(50), 10 + random.Below(50)),
      fmt::format("CAM {}/IPC", random.Below(100)), "主井皮带 机头 星期一"};
  const cv::Point at{random.Below(rgb.cols) - rgb.cols / 4, random.Below(rgb.rows)};
  const std::string& text = texts.at(random.Below(texts.size()));
  const cv::Scalar& colour = colours.at(random.Below(colours.size()));
  cv::putText(rgb, text, at, colour, font, 14 + 8 * random.Below(4));
}

}  // namespace

void Darken(cv::Mat& rgb, float light, Random& random) {
  constexpr int kSteps = 4096;
  const float full_well = random.LogUniform(2000, 16000);
  const float read_noise = random.Uniform(1, 3);
  const float gain = random.Chance(0.65F) ? 1 : random.LogUniform(1, 1 / light);
  // Both are in kSteps of the dimmed white.
  std::array<float, 256> mean{};
  std::array<float, 256> deviation{};
  for (size_t level = 0; level < mean.size(); ++level) {
    const float share = std::pow(static_cast<float>(level) / 255, kGamma);
    const float white = full_well * light;
    mean.at(level) = kSteps * share + 0.5F;
    // Black is the belt view's mask, which has no noise.
    deviation.at(level) =
        level == 0 ? 0 : kSteps * std::sqrt(share * white + read_noise * read_noise) / white;
  }
  std::array<uchar, kSteps> levels{};
  for (int step = 0; step < kSteps; ++step) {
    levels.at(step) = cv::saturate_cast<uchar>(
        255 * std::pow(gain * light * static_cast<float>(step) / kSteps, 1 / kGamma));
  }

  const float* noise = NoiseTable()[0];
  const int last = NoiseTable().cols - 1;
  const int channel_stride = random.Chance(0.5F) ? 0 : 7919;  // Many cameras remove colour noise.
  for (int y = 0; y < rgb.rows; ++y) {
    const int start = random.Below(last);
    uchar* value = rgb.ptr(y);
    for (int x = 0, width = rgb.cols; x < width; ++x) {
      for (int c = 0; c < 3; ++c, ++value) {
        const float step =
            mean[*value] + deviation[*value] * noise[(start + x + c * channel_stride) & last];
        *value = levels[std::clamp(static_cast<int>(step), 0, kSteps - 1)];
      }
    }
  }
  if (random.Chance(0.7F)) cv::GaussianBlur(rgb, rgb, {5, 5}, random.Uniform(0.5F, 1));
}

void Compress(cv::Mat& rgb, float step) {
  const Block& basis = CosineBasis();
  const Block inverse = basis.t();
  for (int top = 0; top + kBlock <= rgb.rows; top += kBlock) {
    for (int left = 0; left + kBlock <= rgb.cols; left += kBlock) {
      const auto pixel = [&](int i) -> cv::Vec3b& {
        return rgb.at<cv::Vec3b>(top + i / kBlock, left + i % kBlock);
      };
      Block loss;
      for (int i = 0; i < Block::channels; ++i) loss.val[i] = pixel(i)[1];
      loss = basis * loss * inverse;
      for (int i = 0; i < Block::channels; ++i) {
        const int frequency = i / kBlock + i % kBlock;
        const float size = step * (1 + 0.4F * static_cast<float>(frequency));
        loss.val[i] -= size * static_cast<float>(cvRound(loss.val[i] / size));
      }
      loss = inverse * loss * basis;
      for (int i = 0; i < Block::channels; ++i) {
        for (uchar& level : pixel(i).val)
          level = cv::saturate_cast<uchar>(level - cvRound(loss.val[i]));
      }
    }
  }
}

void Degrade(cv::Mat& rgb, Random& random) {
  if (random.Chance(0.35F)) LightUnevenly(rgb, random);
  if (random.Chance(0.12F)) AddHaze(rgb, random);
  if (random.Chance(0.1F)) AddGlare(rgb, random);
  if (random.Chance(0.35F)) MakeGrey(rgb, random);
  float contrast = 1;
  if (random.Chance(0.35F)) {
    const auto mean = static_cast<float>(std::max<double>(cv::mean(rgb)[1], kLeastMeanGrey));
    const float light =
        std::max(random.LogUniform(kLeastLight, 0.5F), std::pow(kLeastMeanGrey / mean, kGamma));
    Darken(rgb, light, random);
    contrast = std::pow(light, 0.5F / kGamma);
  } else if (random.Chance(0.25F)) {
    Sharpen(rgb, random);
  }
  if (random.Chance(0.2F)) BurnInText(rgb, random);
  if (random.Chance(0.25F)) Compress(rgb, contrast * random.LogUniform(3, 16));
}

}  // namespace beltwatch
