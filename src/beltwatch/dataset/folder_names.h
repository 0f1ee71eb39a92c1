#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "beltwatch/dataset/dataset.h"

namespace beltwatch {

// Whether the name only tells a kind of file or a split: "JPEGImages", "valid", "train2017".
bool IsLayoutName(const std::string& name);

// The split that a word of the name tells: "instances_val2017" is val.
Split SplitInName(const std::string& name);

// What a folder's path says once its layout names are taken out. A picture and its label file have
// the same place, whether they lie together, in sibling folders or in parallel trees.
struct Place {
  std::filesystem::path subject;
  Split split = Split::kNone;  // By the last layout name that tells one.
};
Place PlaceOf(const std::filesystem::path& folder);

// For each sample, the part of its folder's subject that not all samples share.
std::vector<std::string> SubFolders(const std::vector<Sample>& samples);

// A path as a file from any system spells it.
std::filesystem::path PortablePath(std::string text);

// Whether `path` is `folder` or lies under it, going by the names alone.
bool IsUnder(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace beltwatch
