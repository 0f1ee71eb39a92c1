#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "beltwatch/core/descriptor.h"

namespace beltwatch {

// An open file or folder.
class StoreFile {
 public:
  // `flags` are those of open(2). Throws filesystem_error, as do the methods.
  StoreFile(std::filesystem::path path, int flags);

  // From the start and in place, so that it needs no new space if the file is already as long.
  void Overwrite(std::string_view bytes) const;
  void Sync() const;
  // Returns false if another holds the lock. It lasts as long as this does.
  bool TryLock() const;

 private:
  void Check(bool succeeded) const;

  std::filesystem::path path_;
  Descriptor descriptor_;
};

// Where things are in a store's folder. Methods throw filesystem_error.
struct StoreFolder {
  std::filesystem::path database() const { return root / "events.sqlite"; }
  std::filesystem::path ids() const { return root / "event-ids"; }
  std::filesystem::path evidence() const { return root / "evidence"; }
  // For files still being written and for converted clips. Emptied at each start.
  std::filesystem::path scratch() const { return root / "scratch-files"; }

  // The sub-folder of evidence() that an event shares with its neighbours.
  std::filesystem::path Shelf(std::int64_t id) const;
  std::filesystem::path Clip(std::int64_t id) const;
  static constexpr std::int64_t kEventsPerShelf = 1000;

  // Moves a finished file among the evidence, where it then survives a power cut.
  void Keep(const std::filesystem::path& file, const std::filesystem::path& target) const;

  // Moves the database and the evidence into a new sub-folder, and returns that.
  std::filesystem::path SetAside() const;

  // No id with evidence, even set aside, is above this.
  std::int64_t IdBoundFromEvidence() const;

  std::filesystem::path root;
};

}  // namespace beltwatch
