#include "beltwatch/media/clip.h"

#include <algorithm>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/media/coded_clip.h"
#include "beltwatch/media/demuxer.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

constexpr int kTicksPerSecond = 90'000;
constexpr AVRational kTick = {1, kTicksPerSecond};
constexpr std::int64_t kUsualFrameTicks = kTicksPerSecond / 25;
constexpr std::int64_t kLongestStepTicks = std::int64_t{10} * kTicksPerSecond;
constexpr int kLongestConvertedSide = 1280;

av::Owned<AVCodecContext> OpenDecoder(const AVCodecParameters& parameters,
                                      const std::string& name) {
  auto decoder = av::NewCodec(avcodec_find_decoder(parameters.codec_id), name);
  av::Check(avcodec_parameters_to_context(decoder.get(), &parameters), name, "cannot be decoded");
  av::Check(avcodec_open2(decoder.get(), nullptr, nullptr), name, "cannot be decoded");
  return decoder;
}

// When each packet is shown, by the stream's own stamps. Empty if they cannot be trusted.
std::vector<std::int64_t> StampedTicks(const std::vector<CodedPacket>& packets) {
  std::vector<std::int64_t> ticks;
  for (const CodedPacket& coded : packets) {
    if (coded.packet->pts == AV_NOPTS_VALUE) {
      if (&coded == packets.data()) continue;  // As the first of an RTSP connection often is.
      return {};
    }
    const std::int64_t tick = av_rescale_q(coded.packet->pts, coded.format->time_base, kTick);
    const std::int64_t step = ticks.empty() ? 1 : av_sat_sub64(tick, ticks.back());
    if (step == 0 || step > kLongestStepTicks || step < -kLongestStepTicks) return {};
    ticks.push_back(tick);
  }
  if (!ticks.empty() && ticks.size() < packets.size()) {
    ticks.insert(ticks.begin(), av_sat_sub64(std::ranges::min(ticks), kUsualFrameTicks));
  }
  return ticks;
}

// Copies of the packets with stamps that MP4 accepts, from 0.
std::vector<av::Owned<AVPacket>> Restamped(const std::vector<CodedPacket>& packets) {
  const std::vector<std::int64_t> stamped = StampedTicks(packets);
  std::vector<av::Owned<AVPacket>> copies;
  std::vector<std::int64_t> rising;
  for (size_t i = 0; i < packets.size(); ++i) {
    const Seconds arrival = packets[i].arrival - packets[0].arrival;
    const std::int64_t tick = stamped.empty() ? std::llround(arrival.count() * kTicksPerSecond) +
                                                    static_cast<std::int64_t>(i)
                                              : stamped[i] - stamped[0];
    if (tick < 0) continue;  // Shown before the keyframe, so made from what came before it.
    copies.push_back(av::Own(av_packet_clone(packets[i].packet.get())));
    copies.back()->pts = tick;
    rising.push_back(tick);
  }
  // Cameras send no decoding times. These are the showing times in order, made early enough.
  std::ranges::sort(rising);
  std::int64_t lead = 0;
  for (size_t i = 0; i < copies.size(); ++i) {
    if (i > 0) rising[i] = std::max(rising[i], rising[i - 1] + 1);
    lead = std::max(lead, rising[i] - copies[i]->pts);
  }
  for (size_t i = 0; i < copies.size(); ++i) {
    copies[i]->stream_index = 0;
    copies[i]->flags &= AV_PKT_FLAG_KEY;
    copies[i]->dts = rising[i] - lead;
    copies[i]->duration = i + 1 < copies.size() ? rising[i + 1] - rising[i] : kUsualFrameTicks;
  }
  return copies;
}

// An H.264 encoder for pictures like `frame`.
av::Owned<AVCodecContext> OpenEncoder(const AVFrame& frame, const std::string& name) {
  auto encoder = av::NewCodec(avcodec_find_encoder_by_name("libx264"), name);
  const int longer = std::max({frame.width, frame.height, kLongestConvertedSide});
  const auto even = [&](int side) {
    return std::max(side * kLongestConvertedSide / longer / 2, 1) * 2;
  };
  encoder->width = even(frame.width);
  encoder->height = even(frame.height);
  encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder->color_range = AVCOL_RANGE_MPEG;
  encoder->colorspace = frame.colorspace == AVCOL_SPC_RGB ? AVCOL_SPC_BT709 : frame.colorspace;
  encoder->color_primaries = frame.color_primaries;
  encoder->color_trc = frame.color_trc;
  encoder->time_base = kTick;
  encoder->framerate = {kTicksPerSecond, kUsualFrameTicks};
  encoder->thread_count = 1;
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  av::Options x264;
  x264.Set("preset", "superfast");
  av::Check(avcodec_open2(encoder.get(), nullptr, x264.get()), name, "cannot be converted");
  return encoder;
}

// Scales and encodes frames into a clip.
class ClipEncoder {
 public:
  ClipEncoder(const AVFrame& first, const std::string& name)
      : name_(name), encoder_(OpenEncoder(first, name)) {
    Check(avcodec_parameters_from_context(format_->parameters.get(), encoder_.get()));
  }

  void Add(const AVFrame& frame, std::int64_t tick) {
    const auto scaled = av::Own(av_frame_alloc());
    scaled->width = encoder_->width;
    scaled->height = encoder_->height;
    scaled->format = encoder_->pix_fmt;
    scaled->color_range = encoder_->color_range;
    scaled->colorspace = encoder_->colorspace;
    scaled->color_primaries = frame.color_primaries;
    scaled->color_trc = frame.color_trc;
    Check(sws_scale_frame(scaler_.get(), scaled.get(), &frame));
    scaled->pts = last_tick_ = std::max(tick, last_tick_ + 1);
    Send(scaled.get());
  }

  const CodedClip& Finish() {
    Send(nullptr);
    return clip_;
  }

 private:
  void Check(int status) const { av::Check(status, name_, "cannot be converted"); }

  void Send(const AVFrame* frame) {
    Check(avcodec_send_frame(encoder_.get(), frame));
    while (true) {
      auto packet = av::Own(av_packet_alloc());
      const int status = avcodec_receive_packet(encoder_.get(), packet.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      Check(status);
      clip_.packets.push_back({format_, std::move(packet)});
    }
  }

  std::string name_;
  av::Owned<AVCodecContext> encoder_;
  av::Owned<SwsContext> scaler_ = av::Own(sws_alloc_context());
  std::shared_ptr<CodedFormat> format_ =
      std::make_shared<CodedFormat>(av::Own(avcodec_parameters_alloc()), kTick);
  std::int64_t last_tick_ = -1;
  CodedClip clip_;
};

}  // namespace

void WriteClip(const CodedClip& clip, const fs::path& path) {
  const auto check = [&](int status) { av::Check(status, path.native(), "cannot be written"); };
  const CodedPacket& key = clip.packets.at(0);
  PendingFile file(path);
  const std::string url = "file:" + file.path().string();
  AVFormatContext* allocated = nullptr;
  check(avformat_alloc_output_context2(&allocated, nullptr, "mp4", url.c_str()));
  const auto output = av::Own(allocated);
  AVStream* stream = avformat_new_stream(output.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  stream->time_base = kTick;
  AVCodecParameters& parameters = *stream->codecpar;
  check(avcodec_parameters_copy(&parameters, key.format->parameters.get()));
  // Safari plays H.265 only under this tag.
  parameters.codec_tag = parameters.codec_id == AV_CODEC_ID_HEVC ? MKTAG('h', 'v', 'c', '1') : 0;
  if (parameters.width == 0) {  // A camera states its size only inside the stream.
    const auto decoder = OpenDecoder(parameters, path);
    check(avcodec_send_packet(decoder.get(), key.packet.get()));
    parameters.width = decoder->width;
    parameters.height = decoder->height;
  }
  check(avio_open(&output->pb, url.c_str(), AVIO_FLAG_WRITE));
  av::Options muxer;
  muxer.Set("movflags", "+faststart");
  check(avformat_write_header(output.get(), muxer.get()));
  for (const av::Owned<AVPacket>& packet : Restamped(clip.packets)) {
    av_packet_rescale_ts(packet.get(), kTick, stream->time_base);
    check(av_write_frame(output.get(), packet.get()));
  }
  check(av_write_trailer(output.get()));
  check(avio_closep(&output->pb));
  file.Commit();
}

bool BrowsersPlay(const fs::path& clip) {
  const Demuxer demuxer(VideoKind::kFile, clip, {});
  const AVCodecParameters& parameters = *demuxer.stream().codecpar;
  return parameters.codec_id == AV_CODEC_ID_H264 &&
         (parameters.format == AV_PIX_FMT_YUV420P || parameters.format == AV_PIX_FMT_YUVJ420P);
}

void ConvertClip(const fs::path& clip, const fs::path& converted) {
  RefuseOverwrite(clip, converted);
  Demuxer demuxer(VideoKind::kFile, clip, {});
  const auto decoder = OpenDecoder(*demuxer.stream().codecpar, clip);
  const auto frame = av::Own(av_frame_alloc());
  std::optional<ClipEncoder> encoder;
  for (bool more = true; more;) {
    const av::Owned<AVPacket> packet = demuxer.Read();
    more = packet != nullptr;
    avcodec_send_packet(decoder.get(), packet.get());  // A damaged one is only left out.
    while (avcodec_receive_frame(decoder.get(), frame.get()) >= 0) {
      if (!encoder) encoder.emplace(*frame, clip);
      encoder->Add(*frame,
                   av_rescale_q(frame->best_effort_timestamp, demuxer.stream().time_base, kTick));
    }
  }
  if (!encoder) throw Error("{}: has no video frame that can be decoded", clip.string());
  WriteClip(encoder->Finish(), converted);
}

}  // namespace beltwatch
