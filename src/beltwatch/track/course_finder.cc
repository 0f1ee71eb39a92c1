#include "beltwatch/track/course_finder.h"

#include <algorithm>
#include <cmath>

namespace beltwatch {
namespace {

constexpr int kHeadings = 12;
constexpr double kTaperStep = 0.35;
constexpr int kTaperSteps = 3;
constexpr double kMaxTaper = 1.5;
constexpr double kLeastWidthShare = 0.2;  // Further off than this, the belt is too small to read.

constexpr int kRefinements = 16;
constexpr int kCallsPerNeighbour = 4;
constexpr int kPatience = 3;  // Failures in a row before a course that has worked is doubted.
// A search costs as much as ten frames, so on footage that never matches it is made rarely.
constexpr int kMaxSearchGap = 100;
constexpr double kWorthChanging = 1.02;

}  // namespace

CourseFinder::Result CourseFinder::Try(const Course& course, const Thumbnail& before,
                                       const Thumbnail& after) {
  const cv::Point2d half(after.crop.width / 2.0, after.crop.height / 2.0);
  const cv::Point2d along(std::cos(course.heading), std::sin(course.heading));
  const cv::Point2d across(-along.y, along.x);
  const auto reach = [&](cv::Point2d way) { return std::hypot(half.x * way.x, half.y * way.y); };
  // `end` is -1 or 1. The width is 1 at the picture's centre and 0 at the vanishing point.
  const auto corner = [&](double end, double side) {
    const double narrowest = kLeastWidthShare * (1 + std::abs(course.taper));
    if (1 - course.taper * end < narrowest) end = (1 - narrowest) / course.taper;
    const double width = 0.8 * (1 - course.taper * end) / (1 + std::abs(course.taper) / 2);
    return cv::Point2d(after.crop.tl()) + half + along * (end * reach(along)) +
           across * (side * width * reach(across));
  };
  const BeltGeometry geometry({corner(-1, -1), corner(-1, 1), corner(1, 1), corner(1, -1)}, {1, 1});
  return {geometry, MatchStrips(MakeStrip(before, geometry), MakeStrip(after, geometry))};
}

void CourseFinder::Consider(const Course& course, const Thumbnail& before, const Thumbnail& after,
                            Result& best) {
  const Result result = Try(course, before, after);
  if (result.match.state == BeltState::kMoving &&
      (best.match.state != BeltState::kMoving ||
       result.match.strength > best.match.strength * kWorthChanging)) {
    best = result;
    course_ = course;
  }
}

void CourseFinder::ConsiderAll(const Thumbnail& before, const Thumbnail& after, Result& best) {
  for (int heading = 0; heading < kHeadings; ++heading) {
    for (int taper = -kTaperSteps; taper <= kTaperSteps; ++taper) {
      Consider({CV_PI * heading / kHeadings, taper * kTaperStep}, before, after, best);
    }
  }
  for (int i = 0; i < kRefinements; ++i) Consider(Neighbour(), before, after, best);
}

CourseFinder::Course CourseFinder::Neighbour() {
  return {course_.heading + 0.08 * random_.Normal(),
          std::clamp(course_.taper + 0.12 * random_.Normal(), -kMaxTaper, kMaxTaper)};
}

CourseFinder::Result CourseFinder::Match(const Thumbnail& before, const Thumbnail& after) {
  Result best = Try(course_, before, after);
  if (best.match.state == BeltState::kStill) return best;
  failures_ = best.match.state == BeltState::kMoving ? 0 : failures_ + 1;
  if (!searched_ || failures_ >= next_search_) {
    ConsiderAll(before, after, best);
    searched_ = true;
    next_search_ = failures_ + std::clamp(failures_, 1, kMaxSearchGap);
  } else if (++calls_ % kCallsPerNeighbour == 0) {
    Consider(Neighbour(), before, after, best);
  }
  if (best.match.state == BeltState::kMoving) {
    failures_ = 0;
    next_search_ = kPatience;
  }
  return best;
}

}  // namespace beltwatch
