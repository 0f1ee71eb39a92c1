#include "beltwatch/train/schedule.h"

#include <algorithm>

namespace beltwatch {
namespace {

constexpr double kWarmUpShare = 0.02;
constexpr double kLeastRateShare = 0.02;
constexpr float kSettlingJitter = 0.5F;

}  // namespace

double Schedule::Progress(std::int64_t pictures, Seconds elapsed, size_t samples) const {
  const auto seen = static_cast<double>(pictures);
  const auto epoch = static_cast<double>(samples);
  if (!minutes && !epochs) return seen / std::max(kDefaultEpochs * epoch, kDefaultLeastPictures);
  return std::max(minutes ? elapsed.count() / (*minutes * 60) : 0,
                  epochs ? seen / (*epochs * epoch) : 0);
}

BatchShape Schedule::ShapeAt(double progress, const InputShape& input) const {
  const cv::Size whole = input.Fit({1, 1});
  const int side = std::max(window / input.multiple, 2) * input.multiple;
  if (progress < 1 - settling_share) {
    return {batch_size, {std::min(side, whole.width), std::min(side, whole.height)}, augment};
  }
  const int count =
      std::clamp(batch_size * side * side / whole.area(), std::min(batch_size, 4), batch_size);
  return {count,
          whole,
          {.jitter = augment.jitter * kSettlingJitter,
           .mosaic = 0,
           .degrade = augment.degrade,
           .viewpoint = augment.viewpoint,
           .composite = augment.composite}};
}

StepOptions Schedule::StepAt(double progress) const {
  const double share = std::max(std::min(progress / kWarmUpShare, 1 - progress), kLeastRateShare);
  // DropBlock grows as the network learns, as it does in Darknet.
  const double hidden = progress < 1 - settling_share ? progress / (1 - settling_share) : 0;
  return {.learning_rate = learning_rate * static_cast<float>(share),
          .drop_block = drop_block * static_cast<float>(hidden)};
}

}  // namespace beltwatch
