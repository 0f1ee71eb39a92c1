#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "beltwatch/dataset/annotation.h"
#include "beltwatch/dataset/inventory.h"

namespace beltwatch {

// Finds the pictures that a label file or a line of a list means, by stem, in constant time.
class PictureIndex {
 public:
  // `inventory` must outlive the index.
  explicit PictureIndex(const Inventory& inventory);

  // For each annotation, its pictures: one, none, or several if nothing tells them apart. The
  // file's own stem counts before the name inside it, which goes stale when files are renamed.
  std::vector<std::vector<size_t>> Pair(const std::vector<Annotation>& annotations) const;

  // The pictures that a line of `list` names, with or without folders and an extension.
  std::vector<size_t> FindListed(const std::filesystem::path& list, std::string_view line) const;

  // The split that the names of the folders below the root tell, or the name of a COCO file.
  Split SplitOf(const std::filesystem::path& file) const;
  Split SplitOf(const Annotation& annotation) const;

 private:
  struct Wanted;

  static Wanted Want(const std::filesystem::path& path, Split split);
  static Wanted WantStem(const std::filesystem::path& stem, const std::filesystem::path& extension);
  std::vector<size_t> Near(const Wanted& wanted) const;
  std::vector<size_t> Anywhere(const Wanted& wanted) const;
  std::vector<size_t> Narrow(std::vector<size_t> found, const Wanted& wanted) const;

  const Inventory& inventory_;
  std::vector<std::string> places_;  // Of each picture.
  std::unordered_map<std::string, std::vector<size_t>> by_place_;
  std::unordered_map<std::string, std::vector<size_t>> by_last_folder_;
  std::unordered_map<std::string, std::vector<size_t>> by_stem_;
};

}  // namespace beltwatch
