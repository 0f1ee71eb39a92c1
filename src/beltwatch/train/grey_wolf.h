#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "beltwatch/core/random.h"

namespace beltwatch {

enum class WolfRule : std::uint8_t {
  kStandard,  // Three leaders guide the pack, and the convergence factor falls in a line.
  kImproved,  // The leaders' three midpoints guide it too, and the factor falls as a cosine.
  // Equations 12 and 14 as the paper prints them: half the distance between two leaders in place
  // of their midpoint, and an absolute value that pulls every coordinate above zero.
  kPrinted,
};

inline constexpr std::array<std::string_view, 3> kWolfRuleNames = {"standard", "improved",
                                                                   "printed"};

struct WolfOptions {
  WolfRule rule = WolfRule::kImproved;
  int wolves = 200;  // At least three.
  int iterations = 140;
  float bound = 1;                                    // Every coordinate stays within this of zero.
  std::function<bool()> stop = [] { return false; };  // Asked before each iteration.
};

// Falls from 2 to 0 as `progress` runs from 0 to 1. Above 1 a wolf may stray from its guides.
float ConvergenceFactor(WolfRule rule, float progress);

// The grey wolf optimiser. Returns the position of least cost that any wolf has been at.
std::vector<float> HuntMinimum(const std::function<float(std::span<const float>)>& cost,
                               size_t dimensions, const WolfOptions& options, Random& random);

}  // namespace beltwatch
