#pragma once

#include <filesystem>

#include "beltwatch/model/model.h"

namespace beltwatch {

// See ParseDarknetCfg.
DetectorModel ReadDarknetCfg(const std::filesystem::path& path);

// A .weights file: bare numbers in the order of a network's convolutions. Only their count can
// show whether they belong to a given network.
class DarknetWeights {
 public:
  explicit DarknetWeights(std::filesystem::path path);

  // Whether the file starts as weights files do. They come with many extensions.
  static bool Recognise(const std::filesystem::path& path);

  // How many numbers the file has, less how many `graph` takes.
  std::int64_t Surplus(const Graph& graph) const;

  // Whether the file ends exactly after some convolution before the first head, as
  // yolov4.conv.137 does.
  bool IsBackboneOf(const Graph& graph) const;

  // Throws Error unless the file has the weights of the whole graph or, if allowed, its backbone.
  void LoadInto(Graph& graph, bool allow_backbone) const;

 private:
  std::filesystem::path path_;
  std::string bytes_;
  size_t header_size_ = 0;
};

}  // namespace beltwatch
