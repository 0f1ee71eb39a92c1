#pragma once

#include <string>
#include <vector>

#include "beltwatch/dataset/annotation.h"

namespace beltwatch {

// Class names are typed by hand. Gives one spelling to those that differ only in letter case,
// full-width letters or a final full stop: the declared one, or else the commonest. Each change is
// reported, and a name in `declared` is never changed.
void UnifySpellings(const std::vector<std::string>& declared,
                    const std::vector<Annotation*>& annotations);

}  // namespace beltwatch
