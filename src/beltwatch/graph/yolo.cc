#include "beltwatch/graph/yolo.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace beltwatch {
namespace {

// Adds layers in the order of Darknet's yolov4.cfg, so that its weights files line up.
class YoloBuilder {
 public:
  YoloBuilder(int class_count, const YoloOptions& options)
      : class_count_(class_count), options_(options), activation_(options.backbone_activation) {}

  Graph Build() {
    const int c3 = Stage(Stem(), 256, 8);
    const int c4 = Stage(c3, 512, 8);
    const int c5 = Stage(c4, 1024, 4);

    activation_ = options_.neck_activation;
    const int p5 = Mix(Spp(Mix(c5, 512, Repeats(1, 0))), 512, Repeats(1, 0));
    const int p4 = TopDown(p5, c4, 256);
    const int p3 = TopDown(p4, c3, 128);
    AddHead(p3, 128, {{12, 16}, {19, 36}, {40, 28}}, 1.2F);
    const int n4 = BottomUp(p3, p4, 256);
    AddHead(n4, 256, {{36, 75}, {76, 55}, {72, 146}}, 1.1F);
    const int n5 = BottomUp(n4, p5, 512);
    AddHead(n5, 512, {{142, 110}, {192, 243}, {459, 401}}, 1.05F);
    return graph_;
  }

 private:
  // `channels` is the paper's count. Multiples of 8 keep the vector units full.
  int Conv(int input, int channels, int kernel, int stride = 1) {
    const auto eights = std::lround(static_cast<float>(channels) * options_.width / 8);
    return graph_.Conv(input, 8 * std::max(static_cast<int>(eights), 1), kernel, stride,
                       activation_);
  }

  int Repeats(int full, int least) const {
    return std::max(static_cast<int>(std::lround(static_cast<float>(full) * options_.depth)),
                    least);
  }

  int Widened(int channels) const { return options_.compact ? channels : 2 * channels; }

  // Everything down to stride 4.
  int Stem() {
    if (options_.compact) return Conv(0, 128, 4, 4);
    return Stage(Stage(Conv(0, 32, 3), 64, 1, /*branch=*/64), 128, 2);
  }

  int Stage(int input, int channels, int units, int branch = 0) {
    if (branch == 0) branch = channels / 2;
    const int down = Conv(input, channels, 3, 2);
    const int side = Conv(down, branch, 1);
    int main = Conv(down, branch, 1);
    for (int i = 0; i < Repeats(units, 1); ++i) {
      main = graph_.Add(Conv(Conv(main, channels / 2, 1), branch, 3), main);
    }
    return Conv(graph_.Concat({Conv(main, branch, 1), side}), channels, 1);
  }

  // A 1x1 convolution, then `pairs` of a 3x3 and a 1x1.
  int Mix(int input, int channels, int pairs) {
    int x = Conv(input, channels, 1);
    for (int i = 0; i < pairs; ++i) x = Conv(Conv(x, Widened(channels), 3), channels, 1);
    return x;
  }

  int Spp(int input) {
    const int pool5 = graph_.MaxPool(input, 5, 1);
    const int pool9 = options_.compact ? graph_.MaxPool(pool5, 5, 1) : graph_.MaxPool(input, 9, 1);
    const int pool13 =
        options_.compact ? graph_.MaxPool(pool9, 5, 1) : graph_.MaxPool(input, 13, 1);
    return graph_.Concat({pool13, pool9, pool5, input});
  }

  int TopDown(int coarse, int fine, int channels) {
    const int up = graph_.Upsample(Conv(coarse, channels, 1), 2);
    return Mix(graph_.Concat({Conv(fine, channels, 1), up}), channels, Repeats(2, 1));
  }

  int BottomUp(int fine, int coarse, int channels) {
    return Mix(graph_.Concat({Conv(fine, channels, 3, 2), coarse}), channels, Repeats(2, 1));
  }

  void AddHead(int input, int channels, std::vector<Anchor> anchors, float scale_xy) {
    graph_.AddHead(Conv(input, Widened(channels), 3), class_count_, std::move(anchors),
                   options_.compact ? 2 : scale_xy);
  }

  int class_count_;
  YoloOptions options_;
  Activation activation_;
  Graph graph_;
};

std::vector<size_t> HeadsFinestFirst(const Graph& graph) {
  std::vector<size_t> order(graph.heads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return graph.Stride(graph.heads[i].layer); });
  return order;
}

}  // namespace

Graph MakeYoloV4(int class_count, const YoloOptions& options) {
  return YoloBuilder(class_count, options).Build();
}

Graph MakeYoloV4Tiny(int class_count) {
  Graph graph;
  const auto conv = [&](int input, int channels, int kernel, int stride = 1) {
    return graph.Conv(input, channels, kernel, stride, Activation::kLeaky);
  };
  int x = conv(conv(0, 32, 3, 2), 64, 3, 2);
  int merged = 0;
  for (const int channels : {64, 128, 256}) {
    const int half = channels / 2;
    const int whole = conv(x, channels, 3);
    const int first = conv(graph.Slice(whole, half, half), half, 3);
    merged = conv(graph.Concat({conv(first, half, 3), first}), channels, 1);
    x = graph.MaxPool(graph.Concat({whole, merged}), 2, 2);
  }
  const int top = conv(conv(x, 512, 3), 256, 1);
  graph.AddHead(conv(top, 512, 3), class_count, {{81, 82}, {135, 169}, {344, 319}}, 1.05F);
  const int joined = graph.Concat({graph.Upsample(conv(top, 128, 1), 2), merged});
  graph.AddHead(conv(joined, 256, 3), class_count, {{23, 27}, {37, 58}, {81, 82}}, 1.05F);
  return graph;
}

std::vector<Anchor> AnchorsOf(const Graph& graph) {
  std::vector<Anchor> anchors;
  for (const size_t i : HeadsFinestFirst(graph)) {
    anchors.insert(anchors.end(), graph.heads[i].anchors.begin(), graph.heads[i].anchors.end());
  }
  return anchors;
}

void SetAnchors(Graph& graph, const std::vector<Anchor>& anchors) {
  size_t next = 0;
  for (const size_t i : HeadsFinestFirst(graph)) {
    for (Anchor& anchor : graph.heads[i].anchors) anchor = anchors.at(next++);
  }
}

}  // namespace beltwatch
