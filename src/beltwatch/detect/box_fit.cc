#include "beltwatch/detect/box_fit.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "beltwatch/detect/nms.h"

namespace beltwatch {
namespace {

constexpr int kCells = BoxLayouts::kCells;
constexpr int kCellSamples = 4;                      // Each way.
constexpr int kSamples = kCells * kCellSamples + 2;  // With a rim, for the gradients.
constexpr size_t kMostFitted = 16;
constexpr float kMinSide = 4;
constexpr std::array kSteps = {0.2F, 0.14F, 0.08F};  // In sides of the box.

// The pixels under each of a row of samples. Beyond the picture's edge, the last pixel stands in.
std::array<cv::Range, kSamples> Spans(float from, float to, int size) {
  const float step = (to - from) / ((kCells - 2) * kCellSamples);
  std::array<cv::Range, kSamples> spans;
  for (int i = 0; i < kSamples; ++i) {
    const float start = from + step * static_cast<float>(i - kCellSamples - 1);
    const int first = std::clamp(cvRound(start), 0, size - 1);
    spans[i] = {first, std::clamp(cvRound(start + step), first + 1, size)};
  }
  return spans;
}

float Mean(const cv::Mat1i& sums, cv::Range rows, cv::Range columns) {
  const int* top = sums[rows.start];
  const int* bottom = sums[rows.end];
  return static_cast<float>((bottom[columns.end] - bottom[columns.start]) -
                            (top[columns.end] - top[columns.start])) /
         static_cast<float>(rows.size() * columns.size());
}

std::vector<Detection> Scored(const Mlp& fit, const BoxLayouts& layouts,
                              std::span<const Box> boxes) {
  const cv::Mat1f chances = fit.Predict(layouts.Describe(boxes));
  std::vector<Detection> scored(boxes.size());
  for (int i = 0; i < chances.rows; ++i) scored[i] = {0, chances(i, 0), boxes[i]};
  return scored;
}

// Tries each side of each box a step in and a step out, and moves all four by what they gained.
void Climb(const Mlp& fit, const BoxLayouts& layouts, float step, std::vector<Box>& boxes) {
  constexpr std::array kSides = {&Box::x1, &Box::y1, &Box::x2, &Box::y2};
  const auto stride = [step](const Box& box, size_t side) {
    return step * (side % 2 ? box.height() : box.width());
  };
  std::vector<Box> tries;
  for (const Box& box : boxes) {
    for (size_t side = 0; side < kSides.size(); ++side) {
      tries.emplace_back(box).*kSides[side] -= stride(box, side);
      tries.emplace_back(box).*kSides[side] += stride(box, side);
    }
  }
  const std::vector<Detection> scored = Scored(fit, layouts, tries);
  auto next = scored.begin();
  for (Box& box : boxes) {
    Box moved = box;
    for (size_t side = 0; side < kSides.size(); ++side, next += 2) {
      const float gain = (next[1].score - next[0].score) / (next[1].score + next[0].score);
      moved.*kSides[side] += stride(box, side) * std::clamp(2 * gain, -1.0F, 1.0F);
    }
    moved = Intersection(moved, Box::Of(layouts.size()));
    if (std::min(moved.width(), moved.height()) >= kMinSide) box = moved;
  }
}

}  // namespace

BoxLayouts::BoxLayouts(const cv::Mat& rgb) {
  cv::Mat grey;
  cv::cvtColor(rgb, grey, cv::COLOR_RGB2GRAY);
  cv::integral(grey, grey_, CV_32S);
  cv::Mat plane;
  cv::blur(grey, plane, {5, 5});
  cv::absdiff(grey, plane, plane);
  cv::integral(plane, roughness_, CV_32S);
  cv::extractChannel(rgb, plane, 0);
  cv::absdiff(grey, plane, plane);
  cv::integral(plane, redness_, CV_32S);
}

void BoxLayouts::Describe(const Box& box, float* features) const {
  const auto columns = Spans(box.x1, box.x2, size().width);
  const auto rows = Spans(box.y1, box.y2, size().height);
  std::array<std::array<float, kSamples>, kSamples> samples;
  for (int y = 0; y < kSamples; ++y) {
    for (int x = 0; x < kSamples; ++x) samples[y][x] = Mean(grey_, rows[y], columns[x]);
  }

  struct Cell {
    float light = 0;
    float roughness = 0;
    std::array<float, 4> edges{};  // Across, down and along the two diagonals.
  };
  std::array<Cell, static_cast<size_t>(kCells) * kCells> cells;
  const auto part = [](const auto& spans, int first_cell, int end_cell) {
    return cv::Range(spans[1 + first_cell * kCellSamples].start,
                     spans[end_cell * kCellSamples].end);
  };
  Cell mean;
  for (int i = 0; i < std::ssize(cells); ++i) {
    Cell& cell = cells[i];
    const int row = i / kCells;
    const int column = i % kCells;
    for (int y = 1 + row * kCellSamples; y <= (row + 1) * kCellSamples; ++y) {
      for (int x = 1 + column * kCellSamples; x <= (column + 1) * kCellSamples; ++x) {
        const float dx = samples[y][x + 1] - samples[y][x - 1];
        const float dy = samples[y + 1][x] - samples[y - 1][x];
        // A gradient is shared between the axis and the diagonal that it lies between.
        const float slant = std::min(std::abs(dx), std::abs(dy));
        const float falling = std::copysign(slant, dx * dy);
        cell.edges[0] += std::abs(dx) - slant;
        cell.edges[1] += std::abs(dy) - slant;
        cell.edges[2] += 0.7F * (slant + falling);
        cell.edges[3] += 0.7F * (slant - falling);
        cell.light += samples[y][x] / (kCellSamples * kCellSamples);
      }
    }
    cell.roughness = Mean(roughness_, part(rows, row, row + 1), part(columns, column, column + 1));
    mean.light += cell.light / cells.size();
    mean.roughness += cell.roughness / cells.size();
    for (const float edge : cell.edges) mean.edges[0] += edge / cells.size();
  }

  // Each is taken against its mean over all the cells, so the lamp's strength does not matter.
  float spread = 1;
  for (const Cell& cell : cells) spread += std::abs(cell.light - mean.light) / cells.size();
  for (const Cell& cell : cells) {
    *features++ = (cell.light - mean.light) / spread;
    *features++ = std::sqrt(cell.roughness / (mean.roughness + 0.1F));
    for (const float edge : cell.edges) *features++ = std::sqrt(edge / (mean.edges[0] + 8));
  }
  const float light = mean.light + 8;
  const auto colour = [&](int rim) {
    return std::sqrt(
        Mean(redness_, part(rows, rim, kCells - rim), part(columns, rim, kCells - rim)) / light);
  };
  std::ranges::copy(
      std::array{std::log(box.width() + 1), std::log(box.height() + 1), std::log(light),
                 std::log(spread / light), std::log((mean.edges[0] + 8) / light),
                 std::log((mean.roughness + 0.1F) / light), colour(0), colour(1)},
      features);
}

cv::Mat1f BoxLayouts::Describe(std::span<const Box> boxes) const {
  cv::Mat1f rows(static_cast<int>(boxes.size()), kFeatures);
  for (int i = 0; i < rows.rows; ++i) Describe(boxes[i], rows[i]);
  return rows;
}

std::vector<Detection> FitBoxes(const Mlp& fit, const BoxLayouts& layouts,
                                std::span<const Detection> candidates) {
  std::vector<Box> boxes;
  for (const Detection& candidate : candidates) boxes.push_back(candidate.box);
  const std::vector<Detection> best = SuppressOverlaps(Scored(fit, layouts, boxes), 0.5F);
  boxes.resize(std::min(best.size(), kMostFitted));
  for (size_t i = 0; i < boxes.size(); ++i) boxes[i] = best[i].box;
  for (const float step : kSteps) Climb(fit, layouts, step, boxes);
  std::vector<Detection> fitted = Scored(fit, layouts, boxes);
  std::ranges::stable_sort(fitted, std::greater{}, &Detection::score);
  return fitted;
}

}  // namespace beltwatch
