#include "beltwatch/train/restage.h"

#include <algorithm>

#include "beltwatch/dataset/viewpoint.h"

namespace beltwatch {

LabelledPicture Restage(LabelledPicture picture, const CompositeClasses& classes,
                        const AugmentOptions& options, Random& random) {
  const auto is_lump = [&](const Label& label) { return label.class_id == classes[kStone]; };
  if (options.viewpoint > 0 && random.Chance(options.viewpoint * options.jitter) &&
      std::ranges::all_of(picture.labels, is_lump)) {
    picture = ChangeViewpoint(picture, random);
  }
  if (options.composite > 0 && random.Chance(options.composite)) {
    picture.rgb = picture.rgb.clone();
    Composite(picture.rgb, picture.labels, picture.belt_corners, classes, random);
  }
  return picture;
}

}  // namespace beltwatch
