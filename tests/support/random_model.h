#pragma once

#include <opencv2/core.hpp>

#include "beltwatch/core/random.h"
#include "beltwatch/graph/yolo.h"
#include "beltwatch/model/enhancer_model.h"
#include "beltwatch/model/model.h"

namespace beltwatch {

// Gives every convolution weights that keep its outputs near 1 in size.
inline void Randomise(Graph& graph, std::uint64_t seed = 1) {
  Random random(seed);
  const auto draw = [&](size_t count, float least, float most) {
    std::vector<float> values(count);
    for (float& value : values) value = random.Uniform(least, most);
    return values;
  };
  for (int i = 0; i < static_cast<int>(graph.layers.size()); ++i) {
    Layer& layer = graph.layers[i];
    if (!layer.convolves() && !layer.normalises()) continue;
    const size_t channels = layer.channels;
    const size_t norm = layer.normalises() ? channels : 0;
    const float reach = std::sqrt(4.5F * static_cast<float>(channels) /
                                  static_cast<float>(std::max<size_t>(graph.KernelSize(i), 1)));
    layer.weights = {draw(graph.KernelSize(i), -reach, reach),
                     draw(layer.shifts() ? channels : 0, -0.2F, 0.2F), draw(norm, 0.7F, 1.3F),
                     draw(norm, -0.2F, 0.2F), draw(norm, 0.7F, 1.3F)};
  }
}

// A very narrow slim network for stones and iron, with a small input.
inline DetectorModel RandomModel(Activation activation = Activation::kRelu) {
  DetectorModel model{.graph = MakeYoloV4(2, {0.0625F, 0.25F, activation, activation, true}),
                      .classes = {"stone", "铁"},
                      .input = {128, 96}};
  Randomise(model.graph);
  return model;
}

inline EnhancerModel RandomEnhancer(LearnedMethod method) {
  EnhancerModel model{method, MakeEnhancerGraph(method, 0.01F)};
  Randomise(model.graph);
  return model;
}

inline cv::Mat RandomPicture(cv::Size size, std::uint64_t seed = 1) {
  cv::Mat rgb(size, CV_8UC3);
  cv::RNG(seed).fill(rgb, cv::RNG::UNIFORM, 0, 256);
  return rgb;
}

}  // namespace beltwatch
