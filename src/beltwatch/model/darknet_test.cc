#include "beltwatch/model/darknet.h"

#include "beltwatch/graph/yolo.h"
#include "beltwatch/model/darknet_cfg.h"
#include "support/support.h"

namespace beltwatch {
namespace {

using testing::HasSubstr;

const std::string kNet = "[net]\nwidth=32\nheight=32\n";
const std::string kBody =
    "[convolutional]\nbatch_normalize=1\nfilters=2\nsize=1\nactivation=leaky\n";
const std::string kHead =
    "[convolutional]\nfilters=6\nactivation=linear\n[yolo]\nclasses=1\nanchors=5,7\n";
constexpr int kBodyNumbers = 2 * 4 + 2 * 3;
constexpr int kHeadNumbers = 6 + 6 * 2;

void ExpectSameNetwork(const Graph& a, const Graph& b) {
  ASSERT_EQ(a.layers.size(), b.layers.size());
  for (size_t i = 0; i < a.layers.size(); ++i) {
    EXPECT_TRUE(static_cast<const LayerSpec&>(a.layers[i]) == b.layers[i]) << "layer " << i;
  }
  EXPECT_TRUE(a.heads == b.heads);
}

// The numbers are 0, 1, 2 and so on.
std::string WeightsFile(int count, std::uint32_t minor_version = 2) {
  const std::array<std::uint32_t, 5> header = {0, minor_version};
  std::string bytes(reinterpret_cast<const char*>(header.data()), minor_version >= 2 ? 20 : 16);
  for (int i = 0; i < count; ++i) {
    const auto value = static_cast<float>(i);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  return bytes;
}

Graph Load(const std::string& bytes, bool allow_backbone) {
  const ScratchFolder folder;
  Graph graph = ParseDarknetCfg(kNet + kBody + kHead, "a.cfg").graph;
  DarknetWeights(folder.Write("a.weights", bytes)).LoadInto(graph, allow_backbone);
  return graph;
}

TEST(DarknetCfg, ThePresetsEqualDarknetsOwnFiles) {
  const auto folder = SharedPath("peers/darknet");
  SKIP_WITHOUT(folder);
  ExpectSameNetwork(ReadDarknetCfg(folder / "yolov4.cfg").graph, MakeYoloV4(80));
  ExpectSameNetwork(ReadDarknetCfg(folder / "yolov4-tiny.cfg").graph, MakeYoloV4Tiny(80));
}

TEST(DarknetCfg, ReadsAsWindowsSavesIt) {
  const std::string saved = "\xEF\xBB\xBF# 注释\r\n[NET]\r\nwidth = 32 # wide\r\n\r\nheight=32\r\n";
  ExpectSameNetwork(ParseDarknetCfg(saved + kBody + kHead, "a.cfg").graph,
                    ParseDarknetCfg(kNet + kBody + kHead, "a.cfg").graph);
}

TEST(DarknetCfg, RefusesByNameAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {kNet + "[reorg3d]\n" + kHead, "a.cfg:4: [reorg3d]: this kind of layer is not supported"},
      {kNet + "[convolutional]\nactivation=elu\n" + kHead, "\"elu\" is not supported"},
      {kNet + kBody + "dilation=2\n" + kHead, "dilation=2 is not supported"},
      {kNet + "[route]\nlayers=-4\n", "-4, which is not an earlier layer"},
      {kNet + "[convolutional]\nfilters=many\n", "filters has \"many\""},
      {kNet + kBody + kHead + "mask=3\n", "mask has 3"},
      {kNet + kBody + "[yolo]\n", "[yolo]: the layer before must be linear"},
      {kNet + kBody, "no [yolo] layer"},
      {kBody, "must start with [net]"},
      {"<html>", "a.cfg:1: not a Darknet .cfg"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(ErrorOf([&] { ParseDarknetCfg(text, "a.cfg"); }), HasSubstr(cause));
  }
}

TEST(DarknetWeights, ReadsBothHeadersInDarknetsOrder) {
  for (const std::uint32_t minor_version : {1, 2}) {
    const Graph graph = Load(WeightsFile(kBodyNumbers + kHeadNumbers, minor_version), false);
    EXPECT_EQ(graph.layers[1].weights,
              (ConvWeights{{8, 9, 10, 11, 12, 13}, {0, 1}, {2, 3}, {4, 5}, {6, 7}}));
    EXPECT_EQ(graph.layers[2].weights.kernel.back(), kBodyNumbers + kHeadNumbers - 1);
  }
}

TEST(DarknetWeights, RefusesAnyOtherLengthButABackbones) {
  for (const int count : {1, kBodyNumbers + 1, kBodyNumbers + kHeadNumbers + 1}) {
    EXPECT_THAT(ErrorOf([&] { Load(WeightsFile(count), true); }),
                HasSubstr("a.weights: has the wrong length"));
  }
  EXPECT_THAT(ErrorOf([&] { Load(WeightsFile(kBodyNumbers), false); }), HasSubstr("is a backbone"));
  EXPECT_THAT(ErrorOf([&] { Load("", true); }), HasSubstr("not a Darknet weights file"));
  const Graph backbone = Load(WeightsFile(kBodyNumbers), true);
  EXPECT_EQ(backbone.layers[1].weights.kernel.size(), 6);
  EXPECT_TRUE(backbone.layers[2].weights.kernel.empty());
}

}  // namespace
}  // namespace beltwatch
