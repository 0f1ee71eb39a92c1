#include "beltwatch/imaging/resample.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <opencv2/core.hpp>
#include <vector>

#include "beltwatch/imaging/resample_kernel.h"

namespace beltwatch {
namespace {

// For each output position along one axis, the weights of `taps` source positions from `first` on.
struct Filter {
  int taps = 0;
  std::vector<int> first;
  std::vector<std::uint16_t> weights;

  const std::uint16_t* WeightsOf(int output) const {
    return &weights[static_cast<size_t>(output) * taps];
  }
};

// A box as wide as an output pixel, and no narrower than a source pixel, where it becomes linear
// interpolation. Rounding the running total makes each pixel's weights add up exactly.
Filter MakeFilter(double start, double length, int source_size, int output_size, int weight_sum,
                  Shrinking shrinking) {
  const double step = length / output_size;
  const double width = shrinking == Shrinking::kBilinear
                           ? 1
                           : std::clamp(step, 1.0, static_cast<double>(source_size));
  Filter filter{.taps = std::min(static_cast<int>(std::ceil(width)) + 1, source_size)};
  filter.first.reserve(output_size);
  filter.weights.reserve(static_cast<size_t>(output_size) * filter.taps);
  for (int i = 0; i < output_size; ++i) {
    const double left = std::clamp(start + (i + 0.5) * step - width / 2, 0.0, source_size - width);
    const int first = std::min(static_cast<int>(left), source_size - filter.taps);
    filter.first.push_back(first);
    int given = 0;
    for (int tap = 0; tap < filter.taps; ++tap) {
      const int total =
          cvRound(std::clamp((first + tap + 1 - left) / width, 0.0, 1.0) * weight_sum);
      filter.weights.push_back(total - given);
      given = total;
    }
  }
  return filter;
}

kernel::PlaneRow MakePlaneRow(const Filter& columns, int source_width) {
  const size_t count = columns.first.size();
  kernel::PlaneRow row;
  for (const int first : columns.first) {
    row.first_word.push_back(first / 4);
    row.words_per_pixel = std::max(row.words_per_pixel, (first % 4 + columns.taps + 3) / 4);
  }
  row.first_word.resize(count + kernel::kSlack, row.first_word.back());
  row.words.resize(source_width / 4 + row.words_per_pixel + kernel::kSlack);
  row.weights.resize(4 * row.first_word.size() * row.words_per_pixel);
  for (size_t x = 0; x < count; ++x) {
    for (int tap = 0; tap < columns.taps; ++tap) {
      const int byte = columns.first[x] % 4 + tap;
      row.weights[4 * (byte / 4 * row.first_word.size() + x) + byte % 4] =
          static_cast<std::int8_t>(-columns.WeightsOf(static_cast<int>(x))[tap]);
    }
  }
  return row;
}

kernel::ColourMatrix RgbFromPlanes(const Frame& frame) {
  if (frame.colour_space == ColourSpace::kRgb) return {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  const auto [red, blue] = frame.colour_space == ColourSpace::kBt601 ? std::pair(0.299F, 0.114F)
                           : frame.colour_space == ColourSpace::kBt709
                               ? std::pair(0.2126F, 0.0722F)
                               : std::pair(0.2627F, 0.0593F);
  const float luma = frame.full_range ? 1 : 255.0F / 219;
  const float chroma = frame.full_range ? 1 : 255.0F / 224;
  const float black = frame.full_range ? 0 : 16;
  const float cr = 2 * (1 - red) * chroma;
  const float cb = 2 * (1 - blue) * chroma;
  const float green = 1 - red - blue;
  kernel::ColourMatrix matrix = {
      {{luma, 0, cr}, {luma, -cb * blue / green, -cr * red / green}, {luma, cb, 0}}};
  for (auto& row : matrix) row[3] = -luma * black - 128 * (row[1] + row[2]);
  return matrix;
}

}  // namespace

cv::Mat Resample(const Frame& frame, cv::Rect crop, cv::Size size, Shrinking shrinking,
                 std::span<const cv::Range> spans) {
  CV_Assert(!crop.empty() && !size.empty() && (crop & cv::Rect({}, frame.size())) == crop);
  std::array<Filter, 3> rows;
  std::array<Filter, 3> columns;
  std::array<kernel::PlaneRow, 3> blended;
  for (size_t i = 0; i < 3; ++i) {
    const cv::Size plane = frame.planes[i].size();
    const double across = static_cast<double>(plane.width) / frame.size().width;
    const double down = static_cast<double>(plane.height) / frame.size().height;
    rows[i] = MakeFilter(crop.y * down, crop.height * down, plane.height, size.height,
                         kernel::kRowWeightSum, shrinking);
    columns[i] = MakeFilter(crop.x * across, crop.width * across, plane.width, size.width,
                            kernel::kColumnWeightSum, shrinking);
    blended[i] = MakePlaneRow(columns[i], plane.width);
  }
  const kernel::ColourMatrix matrix = RgbFromPlanes(frame);

  cv::Mat rgb = spans.empty() ? cv::Mat(size, CV_8UC3) : cv::Mat::zeros(size, CV_8UC3);
  std::vector<std::uint8_t> line(3 * static_cast<size_t>(size.width + kernel::kSlack));
  for (int y = 0; y < size.height; ++y) {
    const cv::Range span = spans.empty() ? cv::Range(0, size.width) : spans[y];
    if (span.size() <= 0) continue;
    for (size_t i = 0; i < 3; ++i) {
      const int left = columns[i].first[span.start];
      const int right = columns[i].first[span.end - 1] + columns[i].taps;
      kernel::BlendRows(frame.planes[i].ptr(rows[i].first[y], left), frame.planes[i].step,
                        rows[i].WeightsOf(y), rows[i].taps, right - left,
                        reinterpret_cast<std::uint8_t*>(blended[i].words.data()) + left);
    }
    kernel::ScaleAndConvert(blended, matrix, span.start, span.end, line.data());
    std::memcpy(rgb.ptr(y, span.start), line.data(), 3 * static_cast<size_t>(span.size()));
  }
  return rgb;
}

}  // namespace beltwatch
