#include "beltwatch/train/starting_model.h"

#include "support/random_model.h"
#include "support/support.h"

namespace beltwatch {
namespace {

const TrainingSet kSet = {{"wood", "Stone"}, {{"a.jpg", {640, 640}, {{0, {0, 0, 80, 40}}}}}};

// The weights of the first `layers` layers, as Darknet stores them.
std::string DarknetBytes(const Graph& graph, size_t layers) {
  std::string bytes(20, '\0');
  bytes[4] = 2;
  for (size_t i = 0; i < layers; ++i) {
    const ConvWeights& weights = graph.layers[i].weights;
    for (const auto* values :
         {&weights.bias, &weights.scale, &weights.mean, &weights.variance, &weights.kernel}) {
      if (!values->empty())
        bytes.append(reinterpret_cast<const char*>(values->data()), values->size() * sizeof(float));
    }
  }
  return bytes;
}

TEST(StartingModel, KeepsWhatAModelKnowsOfEachClassByName) {
  const ScratchFolder folder;
  const DetectorModel old = RandomModel();
  WriteModel(folder / "old.onnx", old);
  const DetectorModel model =
      StartingModel(kSet, {.from = folder / "old.onnx", .keep_classes = false});

  EXPECT_EQ(model.classes, kSet.classes);
  EXPECT_EQ(AnchorsOf(model.graph), AnchorsOf(old.graph));
  const int head = model.graph.heads[0].layer;
  const std::vector<float>& was = old.graph.layers[head].weights.bias;
  const std::vector<float>& is = model.graph.layers[head].weights.bias;
  EXPECT_EQ(is[7 + 4], was[7 + 4]);  // The second anchor's objectness,
  EXPECT_EQ(is[7 + 5], 0);           // wood,
  EXPECT_EQ(is[7 + 6], was[7 + 5]);  // and stone.
  EXPECT_NO_THROW(model.graph.CheckComplete(2));
}

TEST(StartingModel, KeepsTheClassesThatTheSetLacksAfterItsOwn) {
  const ScratchFolder folder;
  const DetectorModel old = RandomModel();
  WriteModel(folder / "old.onnx", old);
  const DetectorModel model = StartingModel(kSet, {.from = folder / "old.onnx"});

  EXPECT_THAT(model.classes, testing::ElementsAre("wood", "Stone", old.classes[1]));
  const int head = model.graph.heads[0].layer;
  EXPECT_EQ(model.graph.layers[head].weights.bias[8 + 7],
            old.graph.layers[head].weights.bias[7 + 6]);
}

TEST(StartingModel, RecognisesAPresetsWeightsWholeOrBackboneOnly) {
  const ScratchFolder folder;
  Graph tiny = MakeYoloV4Tiny(7);
  Randomise(tiny);
  const std::string whole = DarknetBytes(tiny, tiny.layers.size());
  const int head = tiny.heads[0].layer;

  const Graph from_whole = StartingModel(kSet, {.from = folder.Write("site.weights", whole)}).graph;
  EXPECT_NO_THROW(from_whole.CheckComplete(2));
  EXPECT_EQ(from_whole.layers[head].weights.bias[7], tiny.layers[head].weights.bias[12]);

  const Graph from_backbone =
      StartingModel(kSet, {.from = folder.Write("tiny.conv.29", DarknetBytes(tiny, head))}).graph;
  EXPECT_EQ(from_backbone.layers[head - 1].weights, tiny.layers[head - 1].weights);
  EXPECT_TRUE(from_backbone.layers[head].weights.kernel.empty());

  const auto cut = folder.Write("cut.weights", whole.substr(0, 100'000));
  EXPECT_THAT(ErrorOf([&] { StartingModel(kSet, {.from = cut}); }),
              testing::HasSubstr("cut.weights: has the wrong length"));
}

TEST(StartingModel, FitsAnchorsUnlessToldNotTo) {
  EXPECT_GT(ShapeIou(AnchorsOf(StartingModel(kSet, {}).graph)[0], {60, 30}), 0.99);
  EXPECT_EQ(AnchorsOf(StartingModel(kSet, {.fit_anchors = false}).graph), AnchorsOf(MakeYoloV4(1)));
}

}  // namespace
}  // namespace beltwatch
