#pragma once

#include <map>
#include <mutex>

#include "beltwatch/dataset/dataset.h"
#include "beltwatch/dataset/jitter.h"
#include "beltwatch/imaging/belt_view.h"

namespace beltwatch {

// A sample as the detector will see it, with its labels in the view's pixels.
LabelledPicture RenderView(const Sample& sample, const InputShape& input, bool use_belt_corners);

// Keeps rendered views up to a limit and renders the rest afresh each time. It never evicts: every
// view is wanted equally often, so no other choice would hit more. Safe for many threads.
class ViewCache {
 public:
  ViewCache(const InputShape& input, size_t max_bytes) : input_(input), max_bytes_(max_bytes) {}

  // The pixels are shared and must not be changed.
  LabelledPicture Get(const Sample& sample, bool use_belt_corners);

  size_t bytes() const;

 private:
  InputShape input_;
  size_t max_bytes_;
  mutable std::mutex mutex_;
  size_t bytes_ = 0;
  std::map<std::pair<std::string, bool>, LabelledPicture> views_;
};

}  // namespace beltwatch
