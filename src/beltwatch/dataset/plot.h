#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

// Plots for HtmlPage, as figures of inline SVG. All text is escaped, and points that are not finite
// are left out.
namespace beltwatch {

struct Axis {
  std::string label;
  std::optional<double> least;  // An end that is not given is fitted to the data.
  std::optional<double> most;
};

struct PlotFrame {
  std::string title;
  Axis x;
  Axis y;
};

enum class Mark : std::uint8_t {
  kLine,
  kDots,     // Small and translucent, for a cloud.
  kMarkers,  // Large and outlined, for a few points over a cloud.
};

struct Series {
  std::string name;  // For the legend.
  std::vector<cv::Point2d> points;
  Mark mark = Mark::kLine;
};

// A line or scatter plot, or both. Series i has SeriesColour(i), and is thinned evenly to at most
// 2,000 points.
std::string Plot(const PlotFrame& frame, const std::vector<Series>& series);

// Counts `values` in up to about 30 equal bins of a round width.
std::string Histogram(const PlotFrame& frame, const std::vector<double>& values);

}  // namespace beltwatch
