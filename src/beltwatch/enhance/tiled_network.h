#pragma once

#include <functional>
#include <vector>

#include "beltwatch/engine/engine.h"
#include "beltwatch/graph/graph.h"

namespace beltwatch {

// Runs a part of a graph over a picture of any size, a tile at a time, in bounded memory. Tiles
// overlap by as far as the network sees, so the result is that of one pass, without seams.
class TiledNetwork {
 public:
  struct Tile {
    cv::Rect seen;  // In the picture. It may pass the right and bottom edges.
    cv::Rect kept;  // The piece of the picture that this tile answers for.

    cv::Rect kept_in_seen() const { return kept - seen.tl(); }
  };

  // The part's inputs for an area of the picture.
  using Feed = std::function<std::vector<FeatureMap>(cv::Rect seen)>;
  using Take = std::function<void(const Tile&, const std::vector<FeatureMap>& outputs)>;

  // The part's layers must be local: no global average, and no resize.
  TiledNetwork(const Graph& graph, const GraphPart& part);

  // With several threads, `feed` and `take` are called side by side.
  void Run(cv::Size picture, const Feed& feed, const Take& take, int threads = 1) const;

  // The first output as a CV_8UC3 picture.
  cv::Mat Paint(cv::Size picture, const Feed& feed, int threads = 1) const;

 private:
  Engine engine_;
  int stride_ = 1;  // Tiles begin and end at multiples of this.
  int margin_ = 0;
  int longest_side_ = 0;  // Of what a tile keeps.
};

}  // namespace beltwatch
