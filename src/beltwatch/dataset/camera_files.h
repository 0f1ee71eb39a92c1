#pragma once

#include <filesystem>
#include <vector>

#include "beltwatch/dataset/dataset.h"

namespace beltwatch {

// A dataset's `cameras/NAME.toml` is the camera file of the pictures whose stem is NAME or starts
// with "NAME_". The longest such name counts.

// Gives corners to the samples that have none. Throws Error for a damaged camera file.
void ReadCameraFiles(const std::filesystem::path& root, std::vector<Sample>& samples);

// Writes camera files that give each sample its corners. The samples' stems must be distinct.
void WriteCameraFiles(const std::filesystem::path& root, const std::vector<Sample>& samples);

}  // namespace beltwatch
