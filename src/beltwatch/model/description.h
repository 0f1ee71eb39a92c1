#pragma once

#include <string>

#include "beltwatch/model/model.h"

namespace beltwatch {

// Everything about a model but its weights, as the JSON in the file's metadata.
std::string Describe(const DetectorModel& model);

// Throws a std::exception if the text is not such a description.
DetectorModel ParseDescription(const std::string& text);

}  // namespace beltwatch
