#pragma once

#include "beltwatch/dataset/annotation.h"

namespace beltwatch {

// Parses COCO or LabelMe, whichever the content shows it to be.
LabelFile ParseJsonLabels(const std::filesystem::path& file, std::string_view text);

// A COCO file of the samples in `split`. Category ids count from 1.
std::string CocoText(const Dataset& dataset, Split split);

}  // namespace beltwatch
