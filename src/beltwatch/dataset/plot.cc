#include "beltwatch/dataset/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "beltwatch/dataset/html.h"

namespace beltwatch {
namespace {

constexpr double kLeft = 58;
constexpr double kRight = 366;
constexpr double kTop = 10;
constexpr double kBottom = 240;
constexpr int kTicks = 6;
constexpr int kBins = 30;
constexpr size_t kMaxPoints = 2000;

// The least of 1, 2, 5, 10, 20 and so on that covers `span` in `count` steps.
double RoundStep(double span, int count) {
  const double unit = std::pow(10, std::floor(std::log10(span / count)));
  for (const double factor : {1, 2, 5}) {
    if (factor * unit * count >= span) return factor * unit;
  }
  return 10 * unit;
}

// An axis with round ticks, drawn from the position `from` to `to`.
class Scale {
 public:
  Scale(const Axis& axis, const std::vector<double>& values, double from, double to)
      : from_(from), to_(to) {
    least_ = axis.least.value_or(values.empty() ? 0 : std::ranges::min(values));
    most_ = axis.most.value_or(values.empty() ? 1 : std::ranges::max(values));
    if (most_ - least_ <= 1e-9 * std::abs(least_)) most_ = least_ + std::max(1.0, std::abs(least_));
    step_ = RoundStep(most_ - least_, kTicks);
    if (!axis.least) least_ = std::floor(least_ / step_) * step_;
    if (!axis.most) most_ = std::ceil(most_ / step_) * step_;
  }

  // Values beyond an end are drawn at it.
  double Position(double value) const {
    return std::lerp(from_, to_, std::clamp((value - least_) / (most_ - least_), 0.0, 1.0));
  }

  std::vector<double> Ticks() const {
    std::vector<double> ticks;
    const double first = std::ceil(least_ / step_ - 1e-6);
    for (int i = 0; i <= kTicks + 2 && (first + i - 1e-6) * step_ <= most_; ++i) {
      ticks.push_back((first + i) * step_);
    }
    return ticks;
  }

 private:
  double from_;
  double to_;
  double least_;
  double most_;
  double step_;
};

std::string Figure(const PlotFrame& frame, const Scale& x, const Scale& y, const std::string& marks,
                   const std::string& legend) {
  std::string grid;
  std::string labels;
  const auto label = [&](double left, double top, std::string_view anchor, const auto& text) {
    labels += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", left, top,
                          anchor, text);
  };
  for (const double tick : x.Ticks()) {
    grid += fmt::format("M{:.1f} {}V{}", x.Position(tick), kTop, kBottom);
    label(x.Position(tick), kBottom + 16, "middle", fmt::format("{:g}", tick));
  }
  for (const double tick : y.Ticks()) {
    grid += fmt::format("M{} {:.1f}H{}", kLeft, y.Position(tick), kRight);
    label(kLeft - 6, y.Position(tick) + 4, "end", fmt::format("{:g}", tick));
  }
  label((kLeft + kRight) / 2, kBottom + 35, "middle", EscapeHtml(frame.x.label));
  labels += R"svg(<g transform="rotate(-90)">)svg";
  label(-(kTop + kBottom) / 2, 12, "middle", EscapeHtml(frame.y.label));
  return fmt::format(
      R"(<figure class="plot"><figcaption>{0}</figcaption>)"
      R"(<svg role="img" aria-label="{0}" viewBox="0 0 384 282"><path d="{1}" stroke="#e3e6ea"/>)"
      R"({2}</g>{3}</svg><div class="legend">{4}</div></figure>)"
      "\n",
      EscapeHtml(frame.title), grid, labels, marks, legend);
}

std::string Draw(const Series& series, std::string_view colour, const Scale& x, const Scale& y) {
  const size_t count = std::min(series.points.size(), kMaxPoints);
  const bool line = series.mark == Mark::kLine && count > 1;
  const bool dots = series.mark == Mark::kDots;
  std::string svg;
  for (size_t i = 0; i < count; ++i) {
    const cv::Point2d& p =
        series.points[i * (series.points.size() - 1) / std::max<size_t>(count - 1, 1)];
    if (line) {
      svg += fmt::format("{:.1f},{:.1f} ", x.Position(p.x), y.Position(p.y));
    } else {
      svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", x.Position(p.x),
                         y.Position(p.y), dots ? 2 : 5);
    }
  }
  if (!line) {
    return fmt::format(R"(<g fill="{}" {}>{}</g>)", colour,
                       dots ? R"(fill-opacity=".45")" : R"(stroke="#1d2227")", svg);
  }
  return fmt::format(
      R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2" stroke-linejoin="round"/>)",
      svg, colour);
}

}  // namespace

std::string Plot(const PlotFrame& frame, const std::vector<Series>& series) {
  std::vector<Series> finite = series;
  std::vector<double> xs;
  std::vector<double> ys;
  for (Series& one : finite) {
    std::erase_if(one.points, [](const cv::Point2d& p) { return !std::isfinite(p.x + p.y); });
    for (const cv::Point2d& p : one.points) {
      xs.push_back(p.x);
      ys.push_back(p.y);
    }
  }
  const Scale x(frame.x, xs, kLeft, kRight);
  const Scale y(frame.y, ys, kBottom, kTop);
  std::string marks;
  std::string legend;
  for (size_t i = 0; i < finite.size(); ++i) {
    if (finite[i].points.empty()) continue;
    marks += Draw(finite[i], SeriesColour(i), x, y);
    if (finite[i].name.empty()) continue;
    legend += fmt::format(R"(<span><i style="background:{}"></i>{}</span>)", SeriesColour(i),
                          EscapeHtml(finite[i].name));
  }
  return Figure(frame, x, y, marks, legend);
}

std::string Histogram(const PlotFrame& frame, const std::vector<double>& values) {
  std::vector<double> xs = values;
  std::erase_if(xs, [](double value) { return !std::isfinite(value); });
  const double span = xs.empty() ? 0 : std::ranges::max(xs) - std::ranges::min(xs);
  double width = span > 0 ? RoundStep(span, kBins) : 1;
  if (std::ranges::all_of(xs, [](double value) { return value == std::round(value); })) {
    width = std::max(width, 1.0);
  }
  std::map<double, double> counts;  // By a bin's middle.
  for (const double value : xs) ++counts[std::round(value / width) * width];
  std::vector<double> edges;
  std::vector<double> heights = {0};
  for (const auto& [middle, count] : counts) {
    edges.insert(edges.end(), {middle - width / 2, middle + width / 2});
    heights.push_back(count);
  }
  const Scale x(frame.x, edges, kLeft, kRight);
  const Scale y(frame.y, heights, kBottom, kTop);
  std::string bars;
  for (const auto& [middle, count] : counts) {
    // However few it holds, a bar is tall enough to be seen.
    bars += fmt::format("M{:.1f} {}V{:.1f}H{:.1f}V{}z", x.Position(middle - width / 2), kBottom,
                        std::min(y.Position(count), kBottom - 2), x.Position(middle + width / 2),
                        kBottom);
  }
  return Figure(frame, x, y,
                fmt::format(R"(<path d="{}" fill="{}" stroke="#fff" stroke-width=".5"/>)", bars,
                            SeriesColour(0)),
                "");
}

}  // namespace beltwatch
