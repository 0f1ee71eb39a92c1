#include "beltwatch/train/quantise.h"

#include <algorithm>
#include <mutex>
#include <opencv2/core.hpp>

#include "beltwatch/core/parallel.h"
#include "beltwatch/engine/engine.h"
#include "beltwatch/model/onnx_export.h"

namespace beltwatch {
namespace {

// A range holds every value of this share of the pictures. The wildest few would waste levels.
constexpr double kShareCovered = 0.95;

float Covering(std::vector<float> peaks) {
  const auto rank = static_cast<std::ptrdiff_t>(kShareCovered * static_cast<double>(peaks.size()));
  std::ranges::nth_element(peaks, peaks.begin() + rank);
  return std::max(peaks[rank], 0.0F);
}

// Gives one range to both sides of every layer that only moves values, so that the engine copies
// bytes there instead of rescaling them.
void ShareRanges(const Graph& graph, TensorRanges& ranges) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 1; i < graph.layers.size(); ++i) {
      const Layer& layer = graph.layers[i];
      const bool moves = layer.op == Op::kConcat || layer.op == Op::kSlice ||
                         layer.op == Op::kMaxPool || layer.op == Op::kUpsample;
      if (!moves || layer.activation != Activation::kLinear) continue;
      for (const int input : layer.inputs) {
        const auto from = ranges.find(TensorName(input));
        ValueRange& to = ranges.at(TensorName(i));
        if (from == ranges.end() || from->second == to) continue;
        from->second =
            to = {std::min(from->second.least, to.least), std::max(from->second.most, to.most)};
        changed = true;
      }
    }
  }
}

}  // namespace

TensorRanges Calibrate(const Graph& graph, size_t count, const std::function<cv::Mat(size_t)>& view,
                       int threads) {
  struct Peaks {
    std::vector<float> below;
    std::vector<float> above;
  };
  const Engine engine(ExportOnnxForCalibration(graph));
  std::map<std::string, Peaks> peaks;
  std::mutex mutex;
  const auto measure = [&](size_t i) {
    for (const FeatureMap& map : engine.Run(view(i))) {
      double least = 0;
      double most = 0;
      cv::minMaxIdx(cv::_InputArray(map.values.data(), static_cast<int>(map.values.size())), &least,
                    &most);
      const std::scoped_lock lock(mutex);
      peaks[map.name].below.push_back(static_cast<float>(-least));
      peaks[map.name].above.push_back(static_cast<float>(most));
    }
  };
  ParallelFor(count, measure, threads);

  TensorRanges ranges;
  for (const auto& [name, seen] : peaks)
    ranges[name] = {-Covering(seen.below), Covering(seen.above)};
  ShareRanges(graph, ranges);
  return ranges;
}

}  // namespace beltwatch
