#pragma once

#include "beltwatch/dataset/jitter.h"

namespace beltwatch {

// The picture as a remounted camera might see it: turned, tilted, sheared and nearer or further,
// with its belt corners moved to match. Boxes are moved as the ellipses inside them, which is right
// for lumps and wrong for rods.
LabelledPicture ChangeViewpoint(const LabelledPicture& picture, Random& random);

}  // namespace beltwatch
