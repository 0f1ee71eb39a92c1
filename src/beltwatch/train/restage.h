#pragma once

#include "beltwatch/dataset/augment.h"
#include "beltwatch/simulate/composite.h"

namespace beltwatch {

// The treatments that need a whole picture and its belt, and so come before Augment: another
// viewpoint, then compositing. The pixels of `picture` are not changed.
LabelledPicture Restage(LabelledPicture picture, const CompositeClasses& classes,
                        const AugmentOptions& options, Random& random);

}  // namespace beltwatch
