#pragma once

#include <optional>
#include <string>

#include "beltwatch/core/belt_geometry.h"
#include "beltwatch/core/box.h"

namespace beltwatch {

// Two readings of a box in millimetres. Which is the object's longest extent depends on its shape.
struct SizeReading {
  double lump_mm = 0;  // The longer side: a lump looks the same size from every angle.
  double rod_mm = 0;   // The diagonal along the belt's plane: a long thing lies flat.
};

// Whether things of this class are long and thin, going by its name.
bool IsRodLike(const std::string& class_name);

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
