#pragma once

#include <filesystem>

#include "beltwatch/dataset/dataset.h"

namespace beltwatch {

// Reads Pascal VOC, YOLO, COCO or LabelMe labels and finds their pictures. `path` is a folder, a
// data.yaml or a COCO file. Only the pictures' headers are read.
//
// Samples come in natural order of their paths, and there may be none if all were left out. Throws
// Error if `path` holds no dataset at all; whatever else is wrong is among the result's problems.
Dataset ReadDataset(const std::filesystem::path& path);

}  // namespace beltwatch
