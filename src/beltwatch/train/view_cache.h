#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "beltwatch/dataset/dataset.h"
#include "beltwatch/dataset/jitter.h"
#include "beltwatch/enhance/enhancer.h"
#include "beltwatch/imaging/belt_view.h"

namespace beltwatch {

// A sample as the detector will see it, with its labels in the view's pixels.
LabelledPicture RenderView(const Sample& sample, const InputShape& input, bool use_belt_corners);

// Keeps rendered views up to a limit and renders the rest afresh each time. It never evicts: every
// view is wanted equally often, so no other choice would hit more. Safe for many threads.
class ViewCache {
 public:
  // Views are kept as they leave the enhancer, so that a slow one sees each only once.
  ViewCache(const InputShape& input, size_t max_bytes,
            std::shared_ptr<const Enhancer> enhancer = nullptr)
      : input_(input), max_bytes_(max_bytes), enhancer_(std::move(enhancer)) {}

  // The pixels are shared and must not be changed. A `dark` view is darkened before the enhancer,
  // always by the same amount for one sample.
  LabelledPicture Get(const Sample& sample, bool use_belt_corners, bool dark = false);

  bool enhances() const { return enhancer_ != nullptr; }

  size_t bytes() const;

 private:
  InputShape input_;
  size_t max_bytes_;
  std::shared_ptr<const Enhancer> enhancer_;
  mutable std::mutex mutex_;
  size_t bytes_ = 0;
  std::map<std::tuple<std::string, bool, bool>, LabelledPicture> views_;
};

}  // namespace beltwatch
