#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "beltwatch/dataset/dataset.h"

namespace beltwatch {

// The file that describes a YOLO dataset.
struct DataYaml {
  struct Entry {
    Split split = Split::kNone;
    std::string location;  // A folder, a picture or a .txt list of pictures, as written.
    int line = 0;
  };

  std::string base;  // Its "path".
  std::vector<Entry> entries;
  std::vector<std::string> names;  // By class id. A name that a map skips is the id itself.
};

// Nothing if the file is YAML of another kind. Throws Error if it is damaged.
std::optional<DataYaml> ReadDataYaml(const std::filesystem::path& file);

// Names the classes, and the folder under images/ of each split that has samples. Pictures in no
// split would then not count, so `unsplit_list`, if given, names a file that lists them.
std::string DataYamlText(const Dataset& dataset, const std::string& unsplit_list);

}  // namespace beltwatch
