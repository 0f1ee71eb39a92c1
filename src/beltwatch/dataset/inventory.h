#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "beltwatch/dataset/dataset.h"

namespace beltwatch {

constexpr size_t kMaxTextFileBytes = 64 << 20;

struct PictureFile {
  std::filesystem::path path;
  Split split = Split::kNone;
  bool listed = false;    // By a data.yaml.
  bool excluded = false;  // By a data.yaml that gives splits and leaves this picture out of them.
};

// The files that may belong to a dataset. All paths are absolute.
struct Inventory {
  std::filesystem::path root;
  std::filesystem::path home;  // The root, or the folder above it if it is one such as images/val.
  bool single_file = false;    // One label file was asked for, and others were not looked at.

  std::vector<PictureFile> pictures;               // In natural order.
  std::vector<std::filesystem::path> label_files;  // Every .txt, .xml and .json but class lists.
  // By folder: the names in its data.yaml, and those in its classes.txt or the like.
  std::map<std::filesystem::path, std::vector<std::string>> yaml_names;
  std::map<std::filesystem::path, std::vector<std::string>> list_names;
  std::vector<Problem> problems;
};

// Walks a folder, or the surroundings of a data.yaml or a label file. Throws Error if `path` is
// missing, or a data.yaml or a class list is damaged.
Inventory TakeInventory(const std::filesystem::path& path);

// A classes.txt or .names file: one name a line.
std::vector<std::string> ReadClassList(const std::filesystem::path& file);

}  // namespace beltwatch
