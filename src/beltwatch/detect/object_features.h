#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "beltwatch/core/box.h"

namespace beltwatch {

// Models store these by name, so what a name measures must never change.
enum class FeatureGroup : std::uint8_t {
  kPaper,   // Co-occurrence energy and contrast.
  kGlcm,    // Co-occurrence correlation and inverse difference moment.
  kGrain,   // How rough the surface is at three scales, and how far its grain runs one way.
  kColour,  // Brightness and hue: their means, their spreads and their contrast with the belt.
  kShape,   // Size, slenderness, and how well the outline fills its box, hull and rectangle.
  kEdges,   // How long and straight the edges in the box are, whatever the mask.
};
inline constexpr std::array<std::string_view, 6> kFeatureGroupNames = {"paper",  "glcm",  "grain",
                                                                       "colour", "shape", "edges"};

int FeatureCount(std::span<const FeatureGroup> groups);

// What the classifier knows of the object in `box`: the features of each group in turn, all finite.
// `view` is CV_8UC3 RGB.
std::vector<float> ObjectFeatures(const cv::Mat& view, const Box& box,
                                  std::span<const FeatureGroup> groups);

}  // namespace beltwatch
