#pragma once

#include <vector>

#include "beltwatch/media/clip.h"
#include "beltwatch/media/ffmpeg.h"

namespace beltwatch {

// How one connection's packets are coded.
struct CodedFormat {
  av::Owned<AVCodecParameters> parameters;
  AVRational time_base{};
};

struct CodedPacket {
  std::shared_ptr<const CodedFormat> format;
  std::shared_ptr<const AVPacket> packet;
  PacketRing::Clock::time_point arrival;

  bool is_key() const { return (packet->flags & AV_PKT_FLAG_KEY) != 0; }
};

// At least one packet, all of one format, in decoding order and from a keyframe.
struct CodedClip {
  std::vector<CodedPacket> packets;
};

}  // namespace beltwatch
