#pragma once

#include <filesystem>

#include "beltwatch/dataset/split.h"

namespace beltwatch {

// Reads a dataset for a command and prints its first few problems as notes. Calls ReportFailure if
// pictures were left out, and throws Error if none is left.
Dataset LoadDataset(const std::filesystem::path& path);

// AssignSplits with a progress bar, and a note where the split had to be less strict.
void SplitDataset(Dataset& dataset, SplitOptions options);

}  // namespace beltwatch
