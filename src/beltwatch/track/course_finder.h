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
  // from then on only now and then tries a neighbour of its best guess.
  Result Match(const Thumbnail& before, const Thumbnail& after);

 private:
  struct Course {
    double heading = 0;  // Radians from the picture's x axis.
    double taper = 0;    // Half the picture's extent that way, over the way to the vanishing point.
  };

  static Result Try(const Course& course, const Thumbnail& before, const Thumbnail& after);
  void Consider(const Course& course, const Thumbnail& before, const Thumbnail& after,
                Result& best);
  void ConsiderAll(const Thumbnail& before, const Thumbnail& after, Result& best);
  Course Neighbour();

  Course course_{CV_PI / 2, 0};
  Random random_{0};
  int calls_ = 0;
  int failures_ = 0;     // In a row.
  int next_search_ = 1;  // At this many failures.
  bool searched_ = false;
};

}  // namespace beltwatch
