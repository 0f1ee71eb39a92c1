#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "beltwatch/dataset/check.h"

namespace beltwatch {

// An HTML page of counts, size plots, sample pictures, near-duplicates and problems. Its size does
// not grow with the dataset's.
std::string CheckReport(std::string_view name, const Dataset& dataset,
                        const std::vector<Leak>& leaks);

}  // namespace beltwatch
