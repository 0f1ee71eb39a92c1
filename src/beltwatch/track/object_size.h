#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "beltwatch/core/belt_geometry.h"
#include "beltwatch/core/box.h"

namespace beltwatch {

enum class ObjectShape : std::uint8_t { kLump, kRod, kTimber };

// Going by the class's name.
ObjectShape ShapeOf(const std::string& class_name);

// Two readings of a box. Which one tells an object's size depends on its shape.
struct SizeReading {
  double side_mm = 0;      // The longer one. A lump looks much the same size from every angle.
  double diagonal_mm = 0;  // Along the belt's plane, in which a long thing lies.

  double LongestExtentMm(ObjectShape shape) const;
};

class BeltRuler {
 public:
  // Without `length_mm`, the foreshortening is taken to be that of an ordinary lens.
  BeltRuler(const BeltCorners& corners, cv::Size picture, double width_mm,
            std::optional<double> length_mm);

  SizeReading Read(const Box& box) const;

 private:
  double MillimetresPerPixel(cv::Point2d belt) const;

  BeltGeometry geometry_;
  double width_mm_;
  double length_mm_ = 0;
};

}  // namespace beltwatch
