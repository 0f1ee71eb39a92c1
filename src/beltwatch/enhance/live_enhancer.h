#pragma once

#include "beltwatch/enhance/enhancer.h"
#include "beltwatch/enhance/tiled_network.h"

namespace beltwatch {

// Judges the light once, on a thumbnail, then lifts and denoises the picture tile by tile.
class LiveEnhancer : public Enhancer {
 public:
  explicit LiveEnhancer(const Graph& graph, int threads = 1);

  cv::Mat Enhance(const cv::Mat& rgb) const override;

 private:
  Engine judge_;
  TiledNetwork lifter_;
  int threads_;
};

}  // namespace beltwatch
