#include "beltwatch/track/strip.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <span>
#include <vector>

namespace beltwatch {
namespace {

constexpr int kStripColumns = 40;
constexpr int kMaxShift = kStripRows * 2 / 3;

constexpr float kMinChangedShare = 0.02F;  // Of the strip. With less, the belt is standing.
constexpr double kMinLikeness = 0.35;      // Of a standing belt to itself, through the noise.
constexpr double kMinStrength = 0.12;
constexpr double kMinSignificance = 4.5;  // In standard deviations of the other shifts' scores.

std::span<float> Values(cv::Mat& strip) { return {strip.ptr<float>(), strip.total()}; }

// From 0 where the strips agree, and so show something fixed, to 1 where they plainly differ.
cv::Mat ChangeWeights(const cv::Mat& before, const cv::Mat& after) {
  cv::Mat weights;
  cv::absdiff(before, after, weights);
  cv::blur(weights, weights, {3, 7});
  for (float& change : Values(weights)) change = std::clamp(change * 8 - 0.6F, 0.0F, 1.0F);
  return weights;
}

// Element i is the energy of the first i rows.
std::vector<double> RunningEnergy(const cv::Mat& strip) {
  std::vector<double> energy = {0};
  for (int row = 0; row < strip.rows; ++row) {
    energy.push_back(energy.back() + strip.row(row).dot(strip.row(row)));
  }
  return energy;
}

// How well two strips agree when the second is some rows ahead of the first, and as many behind.
struct Agreement {
  double ahead = 0;
  double behind = 0;

  // Whatever is fixed agrees equally both ways and cancels.
  double lead() const { return ahead - behind; }
  // Disagreement one way is no sign of travel the other way.
  double strength() const { return std::min(std::abs(lead()), std::max(ahead, behind)); }
};

// For each shift from 0.
std::vector<Agreement> Agreements(const cv::Mat& before, const cv::Mat& after) {
  const std::vector<double> before_energy = RunningEnergy(before);
  const std::vector<double> after_energy = RunningEnergy(after);
  const double total = std::sqrt(before_energy.back() * after_energy.back());
  std::vector<Agreement> scores(kMaxShift + 2);
  for (int shift = 1; shift <= kMaxShift + 1; ++shift) {
    const int shared = kStripRows - shift;
    const auto agreement = [&](const cv::Mat& behind, const std::vector<double>& behind_energy,
                               const cv::Mat& ahead, const std::vector<double>& ahead_energy) {
      const double energy =
          std::sqrt(behind_energy[shared] * (ahead_energy.back() - ahead_energy[shift]));
      // This divisor gives chance agreement the same spread at every shift.
      return behind.rowRange(0, shared).dot(ahead.rowRange(shift, kStripRows)) /
             std::sqrt(energy * total + 1);
    };
    scores[shift] = {agreement(before, before_energy, after, after_energy),
                     agreement(after, after_energy, before, before_energy)};
  }
  return scores;
}

}  // namespace

Thumbnail Thumbnail::Of(const cv::Mat& view_rgb, cv::Rect crop, Seconds time) {
  Thumbnail thumbnail{.crop = crop, .time = time};
  cv::Mat grey;
  cv::cvtColor(view_rgb, grey, cv::COLOR_RGB2GRAY);
  cv::resize(grey, thumbnail.grey, (grey.size() + cv::Size(1, 1)) / 2, 0, 0, cv::INTER_AREA);
  return thumbnail;
}

cv::Mat MakeStrip(const Thumbnail& thumbnail, const BeltGeometry& geometry) {
  // Sampled twice as finely and then averaged, since the near end of the belt is much reduced.
  const cv::Size fine(2 * kStripColumns, 2 * kStripRows);
  const cv::Matx33d belt_from_strip(1.0 / fine.width, 0, 0.5 / fine.width, 0, 1.0 / fine.height,
                                    0.5 / fine.height, 0, 0, 1);
  const double across = static_cast<double>(thumbnail.grey.cols) / thumbnail.crop.width;
  const double down = static_cast<double>(thumbnail.grey.rows) / thumbnail.crop.height;
  const cv::Matx33d thumbnail_from_image(across, 0, -thumbnail.crop.x * across - 0.5, 0, down,
                                         -thumbnail.crop.y * down - 0.5, 0, 0, 1);
  cv::Mat flat;
  cv::warpPerspective(thumbnail.grey, flat,
                      thumbnail_from_image * geometry.image_from_belt() * belt_from_strip, fine,
                      cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  flat.convertTo(flat, CV_32F);

  cv::Mat strip;
  cv::Mat glow;
  cv::resize(flat, strip, {kStripColumns, kStripRows}, 0, 0, cv::INTER_AREA);
  cv::blur(strip, glow, {1, 11});
  strip -= glow;
  // Detail well above the knee counts the same however bright, so that no one glint can outvote
  // the coal. The knee follows the exposure, down to a level of the coarsest compression noise.
  const auto knee = static_cast<float>(std::max(cv::mean(glow)[0] / 25, 1.0));
  for (float& detail : Values(strip)) detail /= std::abs(detail) + knee;
  return strip;
}

StripMatch MatchStrips(const cv::Mat& before, const cv::Mat& after) {
  const cv::Mat weights = ChangeWeights(before, after);
  const double changed = cv::mean(weights)[0];
  if (changed < kMinChangedShare) return {BeltState::kStill};
  const std::vector<Agreement> scores = Agreements(before.mul(weights), after.mul(weights));
  const auto peak =
      std::ranges::max_element(scores.begin() + 1, scores.end() - 1, {}, &Agreement::strength);

  std::vector<double> leads(scores.size());
  std::ranges::transform(scores, leads.begin(),
                         [](const Agreement& one) { return std::abs(one.lead()); });
  std::ranges::nth_element(leads, leads.begin() + kMaxShift / 2);
  const double chance_spread = 1.48 * leads[kMaxShift / 2];
  if (peak->strength() < kMinStrength ||
      std::abs(peak->lead()) < kMinSignificance * chance_spread) {
    const bool alike = before.dot(after) > kMinLikeness * cv::norm(before) * cv::norm(after);
    return {alike ? BeltState::kStill : BeltState::kUnknown, 0, peak->strength(), changed};
  }
  // The top of a parabola through the peak and its neighbours.
  const double curvature = 2 * peak->lead() - peak[-1].lead() - peak[1].lead();
  const double fraction =
      std::clamp((peak[1].lead() - peak[-1].lead()) / (2 * curvature + 1e-12), -0.5, 0.5);
  const double rows = static_cast<double>(peak - scores.begin()) + fraction;
  return {BeltState::kMoving, std::copysign(rows, peak->lead()) / kStripRows, peak->strength(),
          changed};
}

}  // namespace beltwatch
