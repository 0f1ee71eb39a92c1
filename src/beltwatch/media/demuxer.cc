#include "beltwatch/media/demuxer.h"

#include <dlfcn.h>

extern "C" {
#include <libavdevice/version_major.h>
}

#include <span>
#include <thread>
#include <vector>

#include "beltwatch/media/frame_clock.h"
#include "beltwatch/media/picture_header.h"
#include "beltwatch/media/truncation.h"
#include "beltwatch/media/url.h"

namespace beltwatch {
namespace {

// Formats that hold their own frames. Playlists and scripts, which name other files, are not here.
constexpr const char* kFileFormats =
    "mov,matroska,avi,mpegts,mpeg,flv,asf,dhav,nut,ivf,yuv4mpegpipe,"
    "h264,hevc,m4v,mpegvideo,mjpeg,jpeg_pipe,mpjpeg";

// libavdevice brings in a hundred libraries, so it is loaded only for a device, and then stays.
const AVInputFormat* LoadV4l2() {
  void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_LAZY);
  void* register_all = library == nullptr ? nullptr : dlsym(library, "avdevice_register_all");
  if (register_all == nullptr) return nullptr;
  reinterpret_cast<void (*)()>(register_all)();
  return av_find_input_format("v4l2");
}

}  // namespace

Demuxer::Demuxer(VideoKind kind, const std::string& location, const SourceOptions& options)
    : kind_(kind),
      name_(HidePassword(location)),
      timeout_(options.timeout),
      stop_(options.stop),
      on_packet_(options.on_packet) {
  av::SilenceLog();
  switch (kind) {
    case VideoKind::kFile:
      OpenFile(location);
      break;
    case VideoKind::kRtsp:
      OpenRtsp(WithLogin(location, options.user, options.password));
      break;
    case VideoKind::kDevice:
      OpenDevice(location);
      break;
  }
  ChooseStream();
}

int Demuxer::Open(const std::string& url, const AVInputFormat* format, av::Options& options) {
  AVFormatContext* context = av::Own(avformat_alloc_context()).release();
  if (live()) {
    context->interrupt_callback.opaque = this;
    context->interrupt_callback.callback = [](void* opaque) {
      const auto* self = static_cast<const Demuxer*>(opaque);
      return static_cast<int>(self->interrupted() || self->Overdue());
    };
  }
  // V4L2 never calls the callback, so it is polled.
  if (kind_ == VideoKind::kDevice) context->flags |= AVFMT_FLAG_NONBLOCK;
  waiting_since_ = std::chrono::steady_clock::now();
  const int status = avformat_open_input(&context, url.c_str(), format, options.get());
  format_.reset(context);  // Freed and null after a failure.
  return status;
}

void Demuxer::OpenFile(const std::string& path) {
  truncated_ = IsTruncatedVideo(path);
  av::Options options;
  options.Set("protocol_whitelist", "file");
  options.Set("format_whitelist", kFileFormats);
  if (Open("file:" + path, nullptr, options) < 0) {
    if (truncated_) throw Error("{}: is truncated, and its header or index is missing", name_);
    throw Error("{}: is not a video or picture in a format that can be read", name_);
  }
  transport_stream_ = std::string_view(format_->iformat->name) == "mpegts";

  // Probing decodes frames, so it needs the size limit too. If it fails, decoding says why.
  std::vector<av::Options> limits(format_->nb_streams);
  std::vector<AVDictionary*> lent;
  for (av::Options& limit : limits) {
    limit.Set("max_pixels", av::MaxPaddedPixels());
    lent.push_back(*limit.get());
  }
  avformat_find_stream_info(format_.get(), lent.data());
  for (size_t i = 0; i < limits.size(); ++i) *limits[i].get() = lent[i];
}

void Demuxer::OpenRtsp(const std::string& url) {
  av::Options options;
  options.Set("protocol_whitelist", "tcp");
  options.Set("rtsp_transport", "tcp");
  options.Set("allowed_media_types", "video");
  // The least with which lost packets are noticed. It holds none back until some are.
  options.Set("reorder_queue_size", "2");
  const int status = Open(url, av_find_input_format("rtsp"), options);
  if (status == AVERROR_HTTP_UNAUTHORIZED || status == AVERROR_HTTP_FORBIDDEN) {
    throw LoginRejected("{}: the camera rejected the login; check the user and password", name_);
  }
  if (status == AVERROR_HTTP_NOT_FOUND) throw Error("{}: the camera has no such stream", name_);
  CheckCamera(status, "cannot connect");
}

void Demuxer::OpenDevice(const std::string& path) {
  static const AVInputFormat* const v4l2 = LoadV4l2();
  if (v4l2 == nullptr) throw Error("{}: needs libavdevice with V4L2, which is missing", name_);
  av::Options options;
  const int status = Open(path, v4l2, options);
  if (status == AVERROR(ENOTTY) || status == AVERROR(ENODEV)) {
    throw Error("{}: is not a video capture device", name_);
  }
  CheckCamera(status, "cannot be opened");
}

void Demuxer::CheckCamera(int status, std::string_view what) const {
  if (status >= 0) return;
  if (interrupted()) throw Error("{}: {}: interrupted", name_, what);
  if (Overdue()) throw Error("{}: {}: nothing came for {:g} s", name_, what, timeout_.count());
  if (status == AVERROR_EOF) throw Error("{}: {}: the camera closed the connection", name_, what);
  av::Check(status, name_, what);
}

void Demuxer::ChooseStream() {
  const auto area = [](const AVStream* stream) {
    return std::int64_t{stream->codecpar->width} * stream->codecpar->height;
  };
  const std::span streams(format_->streams, format_->nb_streams);
  for (AVStream* stream : streams) {
    stream->discard = AVDISCARD_ALL;
    const bool is_cover_art = (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || is_cover_art) continue;
    if (stream_ == nullptr || area(stream) > area(stream_)) stream_ = stream;
  }
  if (stream_ == nullptr) {
    throw Error("{}: {}has no video stream", name_, truncated_ ? "is truncated and " : "");
  }
  stream_->discard = AVDISCARD_DEFAULT;
  RequireSizeWithinLimit(stream_->codecpar->width, stream_->codecpar->height, name_);
}

double Demuxer::DeclaredFps() const {
  // For a bare stream FFmpeg assumes an average, and only the codec knows better.
  for (const AVRational rate :
       {has_timestamps() ? stream_->avg_frame_rate : stream_->codecpar->framerate,
        av_guess_frame_rate(format_.get(), stream_, nullptr)}) {
    if (rate.den > 0 && IsFrameRate(av_q2d(rate))) return av_q2d(rate);
  }
  return 0;
}

bool Demuxer::Overdue() const {
  return std::chrono::steady_clock::now() - waiting_since_ > timeout_;
}

av::Owned<AVPacket> Demuxer::ReadUnchecked() {
  auto packet = av::Own(av_packet_alloc());
  waiting_since_ = std::chrono::steady_clock::now();
  while (!live() || !interrupted()) {
    av_packet_unref(packet.get());
    const int status = av_read_frame(format_.get(), packet.get());
    // When a camera has gone silent, FFmpeg gives the old frame that it was still holding.
    const bool stale = live() && Overdue();
    if (status >= 0 && packet->stream_index == stream_->index && packet->size > 0 && !stale)
      return packet;
    if (status == AVERROR(EAGAIN)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    } else if (status < 0 && !live()) {
      if (status != AVERROR_EOF && !truncated_) av::Check(status, name_, "cannot be read further");
      break;
    }
    if (live() && !interrupted()) {
      const int failure = status == AVERROR(EAGAIN) ? 0 : status;
      CheckCamera(Overdue() ? AVERROR(ETIMEDOUT) : failure, "the stream stopped");
    }
  }
  return nullptr;
}

av::Owned<AVPacket> Demuxer::Read() {
  auto packet = ahead_ ? std::move(ahead_) : ReadUnchecked();
  if (packet && transport_stream_) {
    // The flag is also set where two whole recordings were joined, and not on a last packet that
    // was cut, so that one is held back instead.
    packet->flags &= ~AV_PKT_FLAG_CORRUPT;
    if (truncated_) ahead_ = ReadUnchecked();
    if (truncated_ && !ahead_) packet.reset();
  }
  // The H.265 decoder, unlike the others, makes a picture of whatever it is given.
  if (av::TakePacketLoss() && packet && stream_->codecpar->codec_id == AV_CODEC_ID_HEVC) {
    packet->flags |= AV_PKT_FLAG_CORRUPT;
  }
  if (packet && on_packet_) on_packet_(std::chrono::steady_clock::now() - waiting_since_);
  if (!packet && truncated_) throw Error("{}: is truncated", name_);
  return packet;
}

}  // namespace beltwatch
