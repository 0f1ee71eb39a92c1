#pragma once

#include <span>
#include <vector>

#include "beltwatch/core/box.h"
#include "beltwatch/detect/mlp.h"

// A match says roughly where an object may be, and gives it the template's size. A second, small
// MLP judges how well a box fits an object, from how light and edges are laid out in and round it.
namespace beltwatch {

// Describes any box in one view in a few microseconds, whatever its size.
class BoxLayouts {
 public:
  static constexpr int kCells = 6;  // Each way. The box takes the middle four.
  static constexpr int kFeatures = kCells * kCells * 6 + 8;

  explicit BoxLayouts(const cv::Mat& rgb);

  // A row of kFeatures finite values for each box. Models depend on what each one means.
  cv::Mat1f Describe(std::span<const Box> boxes) const;

  cv::Size size() const { return grey_.size() - cv::Size(1, 1); }

 private:
  void Describe(const Box& box, float* features) const;

  // Integral pictures.
  cv::Mat1i grey_;
  cv::Mat1i roughness_;
  cv::Mat1i redness_;
};

// Scores the candidates with `fit`, whose first output is the chance of a fit, and moves the sides
// of the best few while that raises their scores. Best first; several may end on one object.
std::vector<Detection> FitBoxes(const Mlp& fit, const BoxLayouts& layouts,
                                std::span<const Detection> candidates);

}  // namespace beltwatch
