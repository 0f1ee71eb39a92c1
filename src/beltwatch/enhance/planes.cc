#include "beltwatch/enhance/planes.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "beltwatch/graph/enhancers.h"

namespace beltwatch {
namespace {

// The pixels of a side that fall in one of the thumbnail's cells: at least one.
cv::Range Cell(int index, int side) {
  const auto edge = [&](int i) {
    return static_cast<int>(std::int64_t{i} * side / kLightThumbnailSide);
  };
  return {edge(index), std::max(edge(index + 1), edge(index) + 1)};
}

}  // namespace

FeatureMap MakePlanes(cv::Size size, int channels) {
  const auto block = std::make_shared<cv::Mat>(size.height * channels, size.width, CV_32FC1);
  return {.size = size, .values = {block->ptr<float>(), block->total()}, .owner = block};
}

cv::Mat PlaneOf(const FeatureMap& planes, int channel) {
  const size_t area = planes.size.area();
  return {planes.size, CV_32FC1,
          const_cast<float*>(planes.values.subspan(channel * area, area).data())};
}

FeatureMap ToPlanes(const cv::Mat& rgb, cv::Rect area, Levels levels) {
  cv::Mat part = rgb(area & cv::Rect({}, rgb.size()));
  if (part.size() != area.size()) {
    cv::Mat padded;
    cv::copyMakeBorder(part, padded, 0, area.height - part.rows, 0, area.width - part.cols,
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    part = padded;
  }
  std::array<cv::Mat, 3> channels;
  cv::split(part, channels.data());
  FeatureMap planes = MakePlanes(area.size(), 3);
  const double gain = 1 / (levels.white - levels.black);
  for (int c = 0; c < 3; ++c)
    channels[c].convertTo(PlaneOf(planes, c), CV_32F, gain, -levels.black * gain);
  return planes;
}

void FromPlanes(const FeatureMap& planes, cv::Rect area, cv::Mat rgb) {
  std::array<cv::Mat, 3> channels;
  for (int c = 0; c < 3; ++c) PlaneOf(planes, c)(area).convertTo(channels[c], CV_8U, 255);
  cv::merge(channels.data(), 3, rgb);
}

FeatureMap LightThumbnail(const cv::Mat& rgb) {
  constexpr int kSide = kLightThumbnailSide;
  FeatureMap thumbnail = MakePlanes({kSide, kSide}, 3);
  std::array planes = {PlaneOf(thumbnail, 0), PlaneOf(thumbnail, 1), PlaneOf(thumbnail, 2)};
  std::vector<std::uint32_t> sums(size_t{3} * rgb.cols);
  for (int y = 0; y < kSide; ++y) {
    const cv::Range rows = Cell(y, rgb.rows);
    std::ranges::fill(sums, 0);
    for (int row = rows.start; row < rows.end; ++row) {
      std::transform(sums.begin(), sums.end(), rgb.ptr(row), sums.begin(), std::plus());
    }
    for (int x = 0; x < kSide; ++x) {
      const cv::Range columns = Cell(x, rgb.cols);
      const float scale = 1 / (255.0F * rows.size() * columns.size());
      for (size_t c = 0; c < 3; ++c) {
        std::uint64_t sum = 0;
        for (int column = columns.start; column < columns.end; ++column)
          sum += sums[size_t{3} * column + c];
        planes[c].at<float>(y, x) = static_cast<float>(sum) * scale;
      }
    }
  }
  return thumbnail;
}

Levels StretchLevels(const cv::Mat& rgb) {
  constexpr double kLeastRange = 16;
  Levels levels;
  cv::minMaxIdx(rgb.reshape(1), &levels.black, &levels.white);
  const double range = levels.white - levels.black;
  if (range >= kLeastRange) return levels;
  levels.black *= 1 - (kLeastRange - range) / (255 - range);
  levels.white = levels.black + kLeastRange;
  return levels;
}

}  // namespace beltwatch
