#pragma once

#include "beltwatch/cli/commands.h"
#include "beltwatch/dataset/augment.h"

namespace beltwatch {

// The options that `train detector` and `dataset augment` share.
void AddAugmentOptions(CLI::App& command, AugmentOptions& options);

}  // namespace beltwatch
