#pragma once

#include <span>

#include "beltwatch/nn/learner.h"
#include "beltwatch/train/restage.h"
#include "beltwatch/train/view_cache.h"

namespace beltwatch {

struct BatchShape {
  int count = 0;
  cv::Size window;
  AugmentOptions augment;
};

// An endless, seeded stream of augmented pictures, in which each epoch starts from every sample
// once. A picture depends on its position alone, so a resumed run sees what the first would have.
class BatchMaker {
 public:
  // `rehearsal` pictures take the place of a share of the samples.
  BatchMaker(std::span<const Sample> samples, ViewCache& views, std::uint64_t seed, int threads,
             const CompositeClasses& classes = {}, std::span<const Sample> rehearsal = {})
      : samples_(samples),
        views_(views),
        seed_(seed),
        threads_(threads),
        classes_(classes),
        rehearsal_(rehearsal) {}

  // The pictures from position `first` on. One call at a time.
  Batch Make(std::int64_t first, const BatchShape& shape);

 private:
  size_t SampleAt(std::int64_t position);

  std::span<const Sample> samples_;
  ViewCache& views_;
  std::uint64_t seed_;
  int threads_;
  CompositeClasses classes_;
  std::span<const Sample> rehearsal_;
  std::int64_t epoch_ = -1;
  std::vector<size_t> order_;  // Of that epoch.
};

}  // namespace beltwatch
