#pragma once

#include "beltwatch/dataset/annotation.h"

namespace beltwatch {

// Parses Pascal VOC XML, with roLabelImg's rotated boxes and Roboflow's polygons.
Annotation ParseVoc(const std::filesystem::path& file, std::string_view text);

std::string VocText(const Sample& sample, const std::vector<std::string>& classes);

}  // namespace beltwatch
