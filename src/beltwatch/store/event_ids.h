#pragma once

#include <atomic>
#include <mutex>

#include "beltwatch/store/folder.h"

namespace beltwatch {

// Gives out event ids from blocks that are reserved beforehand in a file of their own, so that an
// alarm has its number at once and the loss of the database cannot bring one back. Thread-safe.
class EventIds {
 public:
  // `highest_stored` is the highest id that the database has ever held.
  EventIds(const StoreFolder& folder, std::int64_t highest_stored);
  // Hands back the rest of the block.
  ~EventIds();

  // Touches the disk only if the block has run out.
  std::int64_t Next();

  // Reserves more if the block is half used. Throws filesystem_error.
  void TopUp();

 private:
  void Save(std::int64_t reserved);
  void TrySave(std::int64_t reserved);

  std::filesystem::path file_;
  std::atomic<std::int64_t> last_ = 0;
  std::atomic<std::int64_t> reserved_ = 0;
  std::mutex file_mutex_;
};

}  // namespace beltwatch
