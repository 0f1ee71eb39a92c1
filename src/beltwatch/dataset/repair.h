#pragma once

#include "beltwatch/dataset/annotation.h"

namespace beltwatch {

// Holds an annotation against the size of its upright picture. Afterwards it is either refused, or
// its outlines are in pixels, inside the picture, distinct, and each with an area. Every change is
// among its problems.
void FitToPicture(Annotation& annotation, cv::Size picture);

}  // namespace beltwatch
