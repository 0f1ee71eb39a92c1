#pragma once

#include <vector>

#include "beltwatch/graph/graph.h"

namespace beltwatch {

// One member of the YOLOv4 family: a CSP backbone, SPP, PAN and three anchor heads.
// The defaults are the paper's network.
struct YoloOptions {
  float width = 1;  // Scales every layer's channels.
  float depth = 1;  // Scales the number of residual units and of the neck's convolutions.
  Activation backbone_activation = Activation::kMish;
  Activation neck_activation = Activation::kLeaky;

  // Shapes the network for a CPU. One 4x4 convolution replaces everything finer than stride 8,
  // where memory traffic and not arithmetic sets the time; the neck's 3x3 convolutions do not
  // widen; SPP chains three 5x5 pools, which equals 5, 9 and 13; and a head can place a centre
  // half a cell outside its own, so that four cells learn each object.
  bool compact = false;
};

// The shipped network. Plain ReLU is what lets an int8 engine fuse every convolution.
inline constexpr YoloOptions kSlimYolo = {.width = 0.25F,
                                          .depth = 0.25F,
                                          .backbone_activation = Activation::kRelu,
                                          .neck_activation = Activation::kRelu,
                                          .compact = true};

// These have Darknet's stock anchors and no weights.
Graph MakeYoloV4(int class_count, const YoloOptions& options = {});
Graph MakeYoloV4Tiny(int class_count);

// All the heads' anchors, finest head first.
std::vector<Anchor> AnchorsOf(const Graph& graph);

// Replaces them, in the same order.
void SetAnchors(Graph& graph, const std::vector<Anchor>& anchors);

}  // namespace beltwatch
