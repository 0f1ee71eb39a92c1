#include "beltwatch/imaging/belt_view.h"

#include <algorithm>
#include <cmath>

namespace beltwatch {
namespace {

// In belt widths and lengths. A stone is as tall as it is wide, so it shows beyond the belt's edge.
const cv::Point2d kMargin(0.2, 0.05);

using Polygon = std::vector<cv::Point2d>;

// The part of a convex polygon where normal . point <= limit.
Polygon ClipTo(const Polygon& polygon, cv::Point2d normal, double limit) {
  Polygon kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const cv::Point2d from = polygon[i];
    const cv::Point2d to = polygon[(i + 1) % polygon.size()];
    const double from_excess = normal.dot(from) - limit;
    const double to_excess = normal.dot(to) - limit;
    if (from_excess <= 0) kept.push_back(from);
    if (from_excess * to_excess < 0) {
      kept.push_back(from + (to - from) * (from_excess / (from_excess - to_excess)));
    }
  }
  return kept;
}

Polygon ClipRows(const Polygon& polygon, double top, double bottom) {
  return ClipTo(ClipTo(polygon, {0, -1}, -top), {0, 1}, bottom);
}

// The whole pixels that the polygon touches along one axis, between 0 and `size`.
cv::Range Extent(const Polygon& polygon, double cv::Point2d::* axis, int size) {
  if (polygon.empty()) return {0, 0};
  const auto [least, most] = std::ranges::minmax(polygon, {}, axis);
  return {std::clamp(cvFloor(least.*axis + 1e-6), 0, size),
          std::clamp(cvCeil(most.*axis - 1e-6), 0, size)};
}

}  // namespace

cv::Size InputShape::Fit(cv::Size picture) const {
  if (!keep_aspect) return {width, height};
  const int cells = (width / multiple) * (height / multiple);
  const double aspect = picture.aspectRatio();
  const int rows = std::clamp(cvRound(std::sqrt(cells / aspect)), 1, cells);
  const int columns = std::clamp(cvRound(std::sqrt(cells * aspect)), 1, cells / rows);
  return {columns * multiple, rows * multiple};
}

BeltView::BeltView(cv::Size picture, const std::optional<BeltCorners>& corners,
                   const InputShape& shape)
    : crop_({}, picture),
      size_(shape.Fit(picture)),
      shrinking_(shape.keep_aspect ? Shrinking::kArea : Shrinking::kBilinear) {
  if (!corners) return;
  const auto outline = BeltGeometry(*corners, picture).Outline(kMargin);
  Polygon belt = ClipRows({outline.begin(), outline.end()}, 0, picture.height);
  belt = ClipTo(ClipTo(belt, {-1, 0}, 0), {1, 0}, picture.width);
  const cv::Range columns = Extent(belt, &cv::Point2d::x, picture.width);
  const cv::Range rows = Extent(belt, &cv::Point2d::y, picture.height);
  if (columns.empty() || rows.empty()) return;  // A picture of a few pixels.
  crop_ = {columns.start, rows.start, columns.size(), rows.size()};
  size_ = shape.Fit(crop_.size());

  for (cv::Point2d& point : belt) point = ViewFromImage(point);
  spans_.reserve(size_.height);
  for (int y = 0; y < size_.height; ++y) {
    spans_.push_back(Extent(ClipRows(belt, y, y + 1), &cv::Point2d::x, size_.width));
  }
}

cv::Mat BeltView::Render(const Frame& frame) const {
  return Resample(frame, crop_, size_, shrinking_, spans_);
}

cv::Point2d BeltView::ViewFromImage(cv::Point2d point) const {
  return {(point.x - crop_.x) * size_.width / crop_.width,
          (point.y - crop_.y) * size_.height / crop_.height};
}

Box BeltView::ViewFromImage(const Box& box) const {
  return Remap(box, Box::Of(cv::Rect2f(crop_)), Box::Of(size_));
}

Box BeltView::ImageFromView(const Box& box) const {
  return Remap(box, Box::Of(size_), Box::Of(cv::Rect2f(crop_)));
}

bool BeltView::Shows(cv::Point2f point) const {
  if (!cv::Rect2f({}, cv::Size2f(size_)).contains(point)) return false;
  if (spans_.empty()) return true;
  const cv::Range span = spans_[static_cast<size_t>(point.y)];
  return cvFloor(point.x) >= span.start && cvFloor(point.x) < span.end;
}

}  // namespace beltwatch
