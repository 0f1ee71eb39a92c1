#include "beltwatch/detect/screening.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "beltwatch/detect/object_mask.h"

namespace beltwatch {
namespace {

constexpr int kShrink = 4;  // Averaging quietens the sensor's noise.
constexpr float kMinTravelPixels = 2;
// A pixel has changed if it differs by this many grey levels, and this share of its brightness.
constexpr double kMinChange = 2;
constexpr double kMinRelativeChange = 0.05;

cv::Mat1b SmallGrey(const cv::Mat& rgb) {
  cv::Mat1b grey;
  cv::cvtColor(rgb, grey, cv::COLOR_RGB2GRAY);
  const cv::Size size(std::max(grey.cols / kShrink, 1), std::max(grey.rows / kShrink, 1));
  cv::resize(grey, grey, size, 0, 0, cv::INTER_AREA);
  return grey;
}

}  // namespace

Screen::Screen(const ViewContext& context, const ScreeningOptions& options)
    : context_(context), options_(options) {
  if (options.difference == FrameDifference::kNone || context.previous.empty()) return;
  const cv::Mat1b now = SmallGrey(context.plain);
  const cv::Mat1b before = SmallGrey(context.previous);
  cv::Mat gap;
  cv::absdiff(now, before, gap);
  if (options.difference == FrameDifference::kTravel) {
    const cv::Matx33d view_from_small(kShrink, 0, kShrink / 2.0, 0, kShrink, kShrink / 2.0, 0, 0,
                                      1);
    cv::Mat carried;
    cv::warpPerspective(before, carried,
                        view_from_small.inv() * context.now_from_before * view_from_small,
                        now.size());
    cv::absdiff(now, carried, carried);
    // The scenery does not travel, and would otherwise all seem to have changed.
    gap = cv::min(gap, carried);
  }
  changed_ = gap > now * kMinRelativeChange + kMinChange;
  cv::medianBlur(changed_, changed_, 3);
}

float Screen::ChangedShare(const Box& box) const {
  if (changed_.empty()) return 1;
  const cv::Vec3d moved = context_.now_from_before * cv::Vec3d(box.center().x, box.center().y, 1);
  const cv::Point2d travel = cv::Point2d(moved[0], moved[1]) / moved[2] - cv::Point2d(box.center());
  if (!(cv::norm(travel) >= kMinTravelPixels)) return 1;

  const cv::Rect pixels = PixelsOf(
      Remap(box, Box::Of(context_.plain.size()), Box::Of(changed_.size())), changed_.size());
  std::vector<cv::Point> corners;  // Of the first and last changed pixels in each row.
  for (int y = pixels.y; y < pixels.br().y; ++y) {
    int first = pixels.x;
    int end = pixels.br().x;
    while (first < end && !changed_(y, first)) ++first;
    while (first < end && !changed_(y, end - 1)) --end;
    if (first < end)
      corners.insert(corners.end(), {{first, y}, {first, y + 1}, {end, y}, {end, y + 1}});
  }
  if (corners.empty()) return 0;
  std::vector<cv::Point> hull;
  cv::convexHull(corners, hull);
  return static_cast<float>(cv::contourArea(hull) / pixels.area());
}

bool Screen::Passes(const Box& box) const {
  if (!context_.on_belt(box.center())) return false;
  const float changed = ChangedShare(box);
  if (changed * box.area() < options_.min_share * Box::Of(context_.plain.size()).area())
    return false;
  if (options_.min_size_mm > 0 && context_.area_mm2) {
    return changed * context_.area_mm2(box) >= options_.min_size_mm * options_.min_size_mm;
  }
  return changed > 0;
}

}  // namespace beltwatch
