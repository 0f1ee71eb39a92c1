#include "beltwatch/graph/graph.h"

#include <gtest/gtest.h>

#include "beltwatch/graph/yolo.h"

namespace beltwatch {
namespace {

TEST(Yolo, PresetsHaveThePublishedSizes) {
  EXPECT_EQ(MakeYoloV4(80).ParameterCount(), 64'363'101);
  EXPECT_EQ(MakeYoloV4Tiny(80).ParameterCount(), 6'056'606);
  EXPECT_NEAR(2e-9 * MakeYoloV4(80).MultiplyAdds(416, 416), 60.1, 0.1);
  EXPECT_NEAR(2e-9 * MakeYoloV4Tiny(80).MultiplyAdds(416, 416), 6.9, 0.1);
}

TEST(Yolo, WidthAndDepthScaleItAndKeepItsStrides) {
  const Graph slim = MakeYoloV4(3, kSlimYolo);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(slim.Stride(slim.heads[i].layer), 8 << i);
  const double full = static_cast<double>(MakeYoloV4(3).ParameterCount());
  EXPECT_NEAR(MakeYoloV4(3, {.width = 0.5F}).ParameterCount() / full, 0.25, 0.01);
  EXPECT_LT(MakeYoloV4(3, {.depth = 0.5F}).layers.size(), MakeYoloV4(3).layers.size());
}

TEST(Yolo, TheSmallestAnchorsGoToTheFinestHead) {
  Graph tiny = MakeYoloV4Tiny(1);
  const std::vector<Anchor> anchors = {{1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}, {6, 6}};
  SetAnchors(tiny, anchors);
  EXPECT_EQ(tiny.Stride(tiny.heads[1].layer), 16);
  EXPECT_EQ(tiny.heads[1].anchors[0].width, 1);
  EXPECT_EQ(AnchorsOf(tiny), anchors);
}

TEST(Graph, RefusesLayersThatDoNotFit) {
  Graph graph;
  const int fine = graph.Conv(0, 8, 3, 1, Activation::kRelu);
  const int coarse = graph.Conv(fine, 8, 3, 2, Activation::kRelu);
  EXPECT_THROW(graph.Concat({fine, coarse}), std::invalid_argument);
  EXPECT_THROW(graph.Add(0, fine), std::invalid_argument);
  EXPECT_THROW(graph.Slice(fine, 4, 5), std::invalid_argument);
  EXPECT_THROW(graph.Upsample(fine, 2), std::invalid_argument);
  EXPECT_THROW(graph.MaxPool(9, 2, 2), std::invalid_argument);
  EXPECT_EQ(graph.layers[graph.Concat({fine, graph.Upsample(coarse, 2)})].channels, 16);
}

TEST(FoldBatchNorm, GivesTheSameFunction) {
  const Layer layer{{.channels = 1, .batch_norm = true}, {{2}, {0.5F}, {3}, {1}, {4}}};
  const ConvWeights folded = FoldBatchNorm(layer);
  // (2x - 1) / sqrt(4) * 3 + 0.5 = 3x - 1
  EXPECT_NEAR(folded.kernel[0], 3, 1e-4);
  EXPECT_NEAR(folded.bias[0], -1, 1e-4);
}

}  // namespace
}  // namespace beltwatch
