#include "beltwatch/media/frame_reader.h"

#include <algorithm>

#include "beltwatch/core/error.h"

namespace beltwatch {
namespace {

// A signal handler cannot wake a thread, so the stop flag is polled.
constexpr std::chrono::milliseconds kStopPoll{20};

bool IsFrame(const FrameReader::Item& item) { return item.frame.has_value(); }

size_t PixelBytes(const FrameReader::Item& item) {
  size_t bytes = 0;
  if (item.frame) {
    for (const cv::Mat& plane : item.frame->planes) bytes += plane.total();
  }
  return bytes;
}

}  // namespace

FrameReader::FrameReader(std::unique_ptr<Source> source, const std::atomic<bool>* stop,
                         const FrameReaderOptions& options)
    : source_(std::move(source)),
      stop_(stop),
      options_(options),
      fps_(source_->fps()),
      live_(source_->live()),
      thread_(&FrameReader::Run, this) {}

FrameReader::~FrameReader() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  source_->Interrupt();
  thread_.join();
}

std::vector<FrameReader::Item> FrameReader::Take() {
  std::unique_lock lock(mutex_);
  while (!Stopped() && !ended_ && (live_ ? queue_.empty() : !Full())) {
    changed_.wait_for(lock, kStopPoll);
  }
  if (Stopped()) return {};
  std::vector<Item> items(std::make_move_iterator(queue_.begin()),
                          std::make_move_iterator(queue_.end()));
  queue_.clear();
  bytes_ = 0;
  changed_.notify_all();
  return items;
}

bool FrameReader::Full() const {
  return !queue_.empty() && (queue_.size() >= options_.max_items || bytes_ >= options_.max_bytes);
}

void FrameReader::Run() {
  while (WaitForRoom()) {
    try {
      std::optional<Frame> frame = source_->Next();
      if (!frame) break;
      Push({.frame = std::move(frame), .origin = source_->origin()});
    } catch (const Error& error) {
      Push({.origin = source_->origin(), .error = error.what()});
    } catch (const std::exception& error) {
      // Not the input's fault, so the source may be in no state to go on.
      const std::string origin = source_->origin();
      Push({.origin = origin, .error = fmt::format("{}: {}", origin, error.what())});
      break;
    }
  }
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  changed_.notify_all();
}

bool FrameReader::WaitForRoom() {
  std::unique_lock lock(mutex_);
  changed_.wait(
      lock, [&] { return closing_ || !Full() || (live_ && std::ranges::any_of(queue_, IsFrame)); });
  return !closing_ && !Stopped();
}

void FrameReader::Push(Item item) {
  const std::scoped_lock lock(mutex_);
  while (live_ && Full()) {
    const auto oldest = std::ranges::find_if(queue_, IsFrame);
    if (oldest == queue_.end()) break;
    bytes_ -= PixelBytes(*oldest);
    queue_.erase(oldest);
    ++dropped_;
  }
  bytes_ += PixelBytes(item);
  queue_.push_back(std::move(item));
  if (live_ || Full()) changed_.notify_all();
}

}  // namespace beltwatch
