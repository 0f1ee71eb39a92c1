#pragma once

#include <algorithm>
#include <opencv2/core/types.hpp>

namespace beltwatch {

// An upright rectangle in pixels. The picture's top-left corner is (0, 0) and its bottom-right
// corner is (width, height).
struct Box {
  float x1 = 0;
  float y1 = 0;
  float x2 = 0;
  float y2 = 0;

  static Box Around(cv::Point2f center, cv::Size2f size) {
    return {center.x - size.width / 2, center.y - size.height / 2, center.x + size.width / 2,
            center.y + size.height / 2};
  }
  static Box Of(const cv::Rect2f& rect) { return {rect.x, rect.y, rect.br().x, rect.br().y}; }
  static Box Of(cv::Size picture) { return Of(cv::Rect2f({}, cv::Size2f(picture))); }

  float width() const { return x2 - x1; }
  float height() const { return y2 - y1; }
  float area() const { return std::max(width(), 0.0F) * std::max(height(), 0.0F); }
  cv::Size2f size() const { return {width(), height()}; }
  cv::Point2f center() const { return {(x1 + x2) / 2, (y1 + y2) / 2}; }

  bool operator==(const Box&) const = default;
};

// Has no area when the boxes do not meet.
inline Box Intersection(const Box& a, const Box& b) {
  return {std::max(a.x1, b.x1), std::max(a.y1, b.y1), std::min(a.x2, b.x2), std::min(a.y2, b.y2)};
}

inline Box Enclosing(const Box& a, const Box& b) {
  return {std::min(a.x1, b.x1), std::min(a.y1, b.y1), std::max(a.x2, b.x2), std::max(a.y2, b.y2)};
}

// Where `box` goes when the rectangle `from` is stretched onto the rectangle `to`.
inline Box Remap(const Box& box, const Box& from, const Box& to) {
  const auto x = [&](float v) { return to.x1 + (v - from.x1) / from.width() * to.width(); };
  const auto y = [&](float v) { return to.y1 + (v - from.y1) / from.height() * to.height(); };
  return {x(box.x1), y(box.y1), x(box.x2), y(box.y2)};
}

inline float Iou(const Box& a, const Box& b) {
  const float shared = Intersection(a, b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

// An object found in one picture. `class_id` indexes the detector's class names.
struct Detection {
  int class_id = 0;
  float score = 0;
  Box box;
};

// An object known to be in a picture. `class_id` indexes its dataset's class names.
struct Label {
  int class_id = 0;
  Box box;
  bool crowd = false;  // COCO's iscrowd or VOC's difficult: neither a hit nor a miss in scoring.

  bool operator==(const Label&) const = default;
};

}  // namespace beltwatch
