#include "beltwatch/track/course_finder.h"

#include <algorithm>
#include <cmath>

namespace beltwatch {
namespace {

constexpr double kMaxTaper = 1.5;
constexpr double kLeastWidthShare = 0.2;  // Further off than this, the belt is too small to read.

constexpr double kGuessesPerSecond = 30;
constexpr int kRefinements = 60;
constexpr int kCallsPerRefinement = 4;
constexpr int kPatience = 5;  // Failures in a row before a course that has worked is doubted.

// Among hundreds of guesses some match by chance: seldom this well, and never twice running.
constexpr double kConvincing = 0.28;
constexpr double kCertain = 0.45;
constexpr double kPromising = 0.16;

}  // namespace

CourseFinder::Guess CourseFinder::Try(const Course& course, const Thumbnail& before,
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
  return {course, {geometry, MatchStrips(MakeStrip(before, geometry), MakeStrip(after, geometry))}};
}

CourseFinder::Course CourseFinder::AnyCourse() {
  // Most cameras look along the belt, which then narrows toward the top of the picture.
  if (random_.Chance(0.5F)) return {CV_PI / 2 + 0.2 * random_.Normal(), random_.Uniform(-1.1F, 0)};
  return {CV_PI * random_.Uniform(), 0.45 * random_.Normal()};
}

CourseFinder::Course CourseFinder::Near(const Course& course) {
  const double reach = random_.LogUniform(0.02F, 0.12F);
  return {course.heading + reach * random_.Normal(), course.taper + 1.5 * reach * random_.Normal()};
}

CourseFinder::Result CourseFinder::Match(const Thumbnail& before, const Thumbnail& after) {
  const Seconds waited = after.time - std::exchange(last_time_, after.time);
  guesses_ = std::min(guesses_ + kGuessesPerSecond * waited.count(), kMaxGuesses);
  Guess usual = Try(course_.value_or(Course{CV_PI / 2, 0}), before, after);
  const StripMatch& match = usual.result.match;
  if (match.changed == 0 || (proven_ && match.state == BeltState::kStill)) return usual.result;

  Guess best = usual;
  const auto strength = [&] { return best.result.match.strength; };
  const auto consider = [&](Course course) {
    course.taper = std::clamp(course.taper, -kMaxTaper, kMaxTaper);
    const Guess guess = Try(course, before, after);
    if (guess.result.match.strength > strength()) best = guess;
  };
  const bool lost = !course_ || match.state != BeltState::kMoving;
  failures_ = lost ? failures_ + 1 : 0;
  proven_ = proven_ || !lost;
  if (proven_ && lost && failures_ < kPatience) return usual.result;
  for (; lost && guesses_ >= 1 && strength() < kConvincing; --guesses_) {
    consider(strength() > kPromising && random_.Chance(0.25F) ? Near(best.course) : AnyCourse());
  }
  if (strength() >= kConvincing && best.result.match.state == BeltState::kMoving) {
    const int refinements =
        lost ? kRefinements : static_cast<int>(++calls_ % kCallsPerRefinement == 0);
    // A small shift half matches many courses, so a far better one may still be out there.
    for (int i = 0; i < refinements; ++i)
      consider(random_.Chance(0.5F) ? Near(best.course) : AnyCourse());
    course_ = best.course;
    proven_ = !lost || strength() >= kCertain;
    if (!proven_) best.result.match = {BeltState::kUnknown};
    return best.result;
  }
  if (!course_ && match.state == BeltState::kMoving) usual.result.match = {BeltState::kUnknown};
  return usual.result;
}

}  // namespace beltwatch
