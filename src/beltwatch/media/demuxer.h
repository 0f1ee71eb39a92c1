#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "beltwatch/media/ffmpeg.h"
#include "beltwatch/media/open_source.h"

namespace beltwatch {

enum class VideoKind : std::uint8_t { kFile, kRtsp, kDevice };

// The coded packets of the video stream of a file or a camera.
class Demuxer {
 public:
  // Throws Error if there is no video stream to read.
  Demuxer(VideoKind kind, const std::string& location, const SourceOptions& options);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;

  // The next packet, or null at the end of a file or once interrupted. Throws Error if a camera
  // stops or a file is truncated; do not call it again after either.
  av::Owned<AVPacket> Read();

  // May be called from any thread.
  void Interrupt() { interrupted_ = true; }
  bool interrupted() const { return interrupted_ || (stop_ != nullptr && *stop_); }

  const std::string& name() const { return name_; }  // With any password hidden.
  bool live() const { return kind_ != VideoKind::kFile; }
  const AVStream& stream() const { return *stream_; }
  bool has_timestamps() const { return (format_->iformat->flags & AVFMT_NOTIMESTAMPS) == 0; }

  // The frame rate that the container states or implies, or 0.
  double DeclaredFps() const;

 private:
  void OpenFile(const std::string& path);
  void OpenRtsp(const std::string& url);
  void OpenDevice(const std::string& path);
  int Open(const std::string& url, const AVInputFormat* format, av::Options& options);
  void CheckCamera(int status, std::string_view what) const;
  void ChooseStream();
  av::Owned<AVPacket> ReadUnchecked();
  bool Overdue() const;

  VideoKind kind_;
  std::string name_;
  Seconds timeout_;
  const std::atomic<bool>* stop_;
  std::function<void(Seconds)> on_packet_;
  std::atomic<bool> interrupted_ = false;
  std::chrono::steady_clock::time_point waiting_since_;
  av::Owned<AVFormatContext> format_;  // After what its interrupt callback reads.
  AVStream* stream_ = nullptr;
  bool truncated_ = false;
  bool transport_stream_ = false;
  av::Owned<AVPacket> ahead_;
};

}  // namespace beltwatch
