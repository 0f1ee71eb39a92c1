#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "beltwatch/media/source.h"

namespace beltwatch {

// The queue is full at either bound, and always has room for one frame.
struct FrameReaderOptions {
  size_t max_items = 8;
  size_t max_bytes = 32 << 20;
};

// Runs a Source on a thread of its own, ahead of the caller. When the queue is full a file waits,
// and a live source drops its oldest frame, so that lag never builds. Errors are never dropped.
class FrameReader {
 public:
  struct Item {
    std::optional<Frame> frame;  // Absent for an error.
    std::string origin;
    std::string error;
  };

  // Setting `*stop`, which a signal handler may do, ends the reading. It must outlive the reader.
  explicit FrameReader(std::unique_ptr<Source> source, const std::atomic<bool>* stop = nullptr,
                       const FrameReaderOptions& options = {});
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  ~FrameReader();  // Does not wait for a silent camera.

  // All that waits, in source order; empty at the end and once stopped. A live source returns as
  // soon as there is one item. Any other waits for a full queue or its end, to give whole batches.
  std::vector<Item> Take();

  // Frames that the caller was too slow for.
  std::int64_t dropped() const { return dropped_; }

  double fps() const { return fps_; }
  bool live() const { return live_; }

 private:
  void Run();
  bool WaitForRoom();
  void Push(Item item);
  bool Stopped() const { return stop_ != nullptr && *stop_; }
  bool Full() const;

  const std::unique_ptr<Source> source_;
  const std::atomic<bool>* const stop_;
  const FrameReaderOptions options_;
  const double fps_;
  const bool live_;
  std::atomic<std::int64_t> dropped_ = 0;

  std::mutex mutex_;  // Guards the four members after the condition.
  std::condition_variable changed_;
  std::deque<Item> queue_;
  size_t bytes_ = 0;
  bool ended_ = false;
  bool closing_ = false;

  std::thread thread_;
};

}  // namespace beltwatch
