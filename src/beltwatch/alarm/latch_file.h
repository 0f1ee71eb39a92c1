#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

#include "beltwatch/alarm/alarm_board.h"
#include "beltwatch/core/descriptor.h"

namespace beltwatch {

// Keeps the standing alarms through a crash or a power cut. The file is allocated once, so a full
// disk does not matter, and is written in turn to one of several checksummed slots, so a torn write
// leaves the one before.
class LatchFile {
 public:
  // Throws Error for a file of a later format. Any other trouble is a fault().
  explicit LatchFile(std::filesystem::path path);

  // What stood when the file was opened.
  const std::vector<Alarm>& recovered() const { return recovered_; }

  // On return the alarms survive the end of the process. A thread of its own then takes them to
  // the disk, so the caller does not wait for that. One thread at a time may call it.
  void Save(const std::vector<Alarm>& alarms);

  // Why alarms might be lost, in one line; empty if all is well. It clears with the next Save()
  // that succeeds, but damage found at the start is reported until the next start.
  std::string fault() const;

  // Whether the last Save() failed, so that it is worth repeating.
  bool failing() const { return failing_; }

 private:
  void Recover();
  bool Allocate();
  void Sync(const std::stop_token& stop);
  void SetFault(std::string fault);

  const std::filesystem::path path_;
  Descriptor file_;
  bool allocated_ = false;
  bool failing_ = false;
  std::int64_t generation_ = 0;
  std::vector<Alarm> recovered_;
  std::string damage_;

  mutable std::mutex mutex_;  // Guards the two members after the condition.
  std::condition_variable_any saved_;
  bool unsynced_ = false;
  std::string fault_;
  std::jthread syncer_;
};

}  // namespace beltwatch
