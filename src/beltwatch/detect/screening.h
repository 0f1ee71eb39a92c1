#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "beltwatch/detect/view_context.h"

namespace beltwatch {

enum class FrameDifference : std::uint8_t {
  kNone,    // Area alone, as on a still.
  kPlain,   // Whatever moves has changed, so only the scenery is screened out.
  kTravel,  // The belt's travel is taken out too, so what lies flat on it has not changed either.
};
inline constexpr std::array<std::string_view, 3> kFrameDifferenceNames = {"none", "plain",
                                                                          "travel"};

struct ScreeningOptions {
  FrameDifference difference = FrameDifference::kPlain;
  float min_share = 0;    // Of the view's area.
  float min_size_mm = 0;  // The side of a square of the least area. It needs the belt's width.

  bool operator==(const ScreeningOptions&) const = default;
};

// Tells which boxes in one view hold a large enough changed region. `context` must outlive it.
class Screen {
 public:
  Screen(const ViewContext& context, const ScreeningOptions& options);

  // The share of `box` that the convex hull of its changed pixels takes; the hull, because the
  // middle of a smooth object looks the same after it has moved. It is 1 where a difference could
  // show nothing: on a still, or where the belt has hardly moved.
  float ChangedShare(const Box& box) const;

  bool Passes(const Box& box) const;

 private:
  const ViewContext& context_;
  ScreeningOptions options_;
  cv::Mat1b changed_;  // Coarser than the view. Empty for area alone.
};

}  // namespace beltwatch
