#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include "beltwatch/core/frame.h"

struct AVPacket;
struct AVStream;

namespace beltwatch {

struct CodedClip;

// The last seconds of a camera's coded stream, always from a keyframe. It outlives the camera's
// connections. Any thread may call any method, and none does I/O.
class PacketRing {
 public:
  using Clock = std::chrono::steady_clock;

  // Holds `span` and the way back to a keyframe, or less if that is over `max_bytes`.
  explicit PacketRing(Seconds span = Seconds(15), size_t max_bytes = size_t{24} << 20);
  ~PacketRing();

  // For the source: Start() at each connection, then Add() for each packet before it is decoded.
  void Start(const AVStream& stream);
  void Add(const AVPacket& packet, Clock::time_point arrival = Clock::now());

  // What arrived from the last keyframe at least `before` ahead of `moment` until `after` it, as
  // far as the ring holds that and one connection lasted. So call it once `after` has passed. It
  // shares the packets and is quick. Null if the ring does not reach `moment`, or the stream is of
  // a kind that MP4 cannot hold, such as raw pixels.
  std::shared_ptr<const CodedClip> Cut(Clock::time_point moment, Seconds before,
                                       Seconds after) const;

 private:
  struct Packets;
  std::unique_ptr<Packets> packets_;
};

// Writes an MP4 file, whole or not at all, without coding the pictures again. Throws Error.
void WriteClip(const CodedClip& clip, const std::filesystem::path& path);

// Whether a clip is what every browser plays: H.264 in 8-bit 4:2:0.
bool BrowsersPlay(const std::filesystem::path& clip);

// Writes a copy that they do play, at most 1280 pixels on its longer side. Uses one core.
void ConvertClip(const std::filesystem::path& clip, const std::filesystem::path& converted);

}  // namespace beltwatch
