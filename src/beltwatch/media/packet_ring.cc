#include <algorithm>
#include <deque>
#include <mutex>

#include "beltwatch/media/coded_clip.h"

namespace beltwatch {
namespace {

// With an allowance for its bookkeeping, so that tiny packets are bounded too.
size_t BytesOf(const CodedPacket& coded) { return static_cast<size_t>(coded.packet->size) + 512; }

}  // namespace

struct PacketRing::Packets {
  // A keyframe and the packets that depend on it.
  using Group = std::vector<CodedPacket>;

  void DropOldestGroup() {
    for (const CodedPacket& coded : groups.front()) bytes -= BytesOf(coded);
    groups.pop_front();
  }

  Seconds span;
  size_t max_bytes;
  std::mutex mutex;
  std::shared_ptr<const CodedFormat> format;  // Null for a stream that is not kept.
  std::deque<Group> groups;
  size_t bytes = 0;
};

PacketRing::PacketRing(Seconds span, size_t max_bytes)
    : packets_(std::make_unique<Packets>(span, max_bytes)) {}

PacketRing::~PacketRing() = default;

void PacketRing::Start(const AVStream& stream) {
  auto format =
      std::make_shared<CodedFormat>(av::Own(avcodec_parameters_alloc()), stream.time_base);
  const bool kept = avformat_query_codec(av_guess_format("mp4", nullptr, nullptr),
                                         stream.codecpar->codec_id, FF_COMPLIANCE_NORMAL) == 1 &&
                    stream.codecpar->codec_id != AV_CODEC_ID_RAWVIDEO &&
                    avcodec_parameters_copy(format->parameters.get(), stream.codecpar) >= 0;
  const std::scoped_lock lock(packets_->mutex);
  packets_->format = kept ? format : nullptr;
}

void PacketRing::Add(const AVPacket& packet, Clock::time_point arrival) {
  Packets& ring = *packets_;
  const std::scoped_lock lock(ring.mutex);
  if (!ring.format || (packet.flags & AV_PKT_FLAG_CORRUPT) != 0) return;
  if ((packet.flags & AV_PKT_FLAG_KEY) != 0) {
    ring.groups.emplace_back();
  } else if (ring.groups.empty() || ring.groups.back()[0].format != ring.format) {
    return;
  }
  // A copy, since a device lends its few buffers and a demuxer's may be far larger than the packet.
  auto copy = av::Own(av_packet_alloc());
  if (av_new_packet(copy.get(), packet.size) < 0 || av_packet_copy_props(copy.get(), &packet) < 0) {
    throw std::bad_alloc();
  }
  std::copy_n(packet.data, packet.size, copy->data);
  ring.bytes += BytesOf(ring.groups.back().emplace_back(ring.format, std::move(copy), arrival));
  while (ring.bytes > ring.max_bytes ||
         (ring.groups.size() > 1 && arrival - ring.groups[1][0].arrival >= ring.span)) {
    ring.DropOldestGroup();
  }
}

std::shared_ptr<const CodedClip> PacketRing::Cut(Clock::time_point moment, Seconds before,
                                                 Seconds after) const {
  const std::scoped_lock lock(packets_->mutex);
  const std::deque<Packets::Group>& groups = packets_->groups;
  auto group = std::ranges::find_if(groups, [&](const auto& g) { return g[0].arrival > moment; });
  if (group == groups.begin()) return nullptr;
  --group;
  const std::shared_ptr<const CodedFormat> format = group->front().format;
  while (group != groups.begin() && moment - group->front().arrival < before &&
         std::prev(group)->front().format == format) {
    --group;
  }
  auto clip = std::make_shared<CodedClip>();
  for (; group != groups.end(); ++group) {
    for (const CodedPacket& coded : *group) {
      if (coded.format == format && coded.arrival - moment <= after) clip->packets.push_back(coded);
    }
  }
  const bool reaches = !clip->packets.empty() && moment - clip->packets.back().arrival <= before;
  return reaches ? clip : nullptr;
}

}  // namespace beltwatch
