#pragma once

#include <optional>

#include "beltwatch/core/random.h"
#include "beltwatch/track/strip.h"

namespace beltwatch {

// Works out which way a belt runs through the picture, and how steeply it recedes, when nobody has
// given its corners: the right guess is the one whose strips match best.
class CourseFinder {
 public:
  struct Result {
    BeltGeometry geometry;
    StripMatch match;
  };

  // Call it for successive pairs of frames. It searches widely until it sees the belt move, and
  // from then on only now and then tries another guess.
  Result Match(const Thumbnail& before, const Thumbnail& after);

 private:
  struct Course {
    double heading = 0;  // Radians from the picture's x axis.
    double taper = 0;    // Half the picture's extent that way, over the way to the vanishing point.
  };
  struct Guess {
    Course course;
    Result result;
  };

  static Guess Try(const Course& course, const Thumbnail& before, const Thumbnail& after);
  Course AnyCourse();
  Course Near(const Course& course);

  std::optional<Course> course_;  // Once one has shown the belt moving.
  bool proven_ = false;           // And that was no chance.
  std::int64_t failures_ = 0;     // In a row.
  Random random_{0};
  std::int64_t calls_ = 0;

  // Guesses are earned by the second, so footage that never matches costs little.
  static constexpr double kMaxGuesses = 300;
  double guesses_ = kMaxGuesses;
  Seconds last_time_{0};
};

}  // namespace beltwatch
