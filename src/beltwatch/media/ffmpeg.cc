#include "beltwatch/media/ffmpeg.h"

#include <array>
#include <mutex>
#include <utility>

#include "beltwatch/core/error.h"
#include "beltwatch/media/picture.h"

namespace beltwatch::av {
namespace {

thread_local bool packets_lost = false;

}  // namespace

void Free::operator()(AVFormatContext* format) const {
  if (format->oformat == nullptr) {
    avformat_close_input(&format);
  } else {
    avio_closep(&format->pb);
    avformat_free_context(format);
  }
}

void SilenceLog() {
  static std::once_flag once;
  std::call_once(once, [] {
    av_log_set_level(AV_LOG_QUIET);
    av_log_set_callback(
        [](void* /*context*/, int /*level*/, const char* format, va_list /*values*/) {
          // The log is the only place where FFmpeg tells of it.
          if (std::string_view(format).starts_with("RTP: missed")) packets_lost = true;
        });
  });
}

bool TakePacketLoss() { return std::exchange(packets_lost, false); }

void Check(int status, std::string_view name, std::string_view what) {
  if (status >= 0) return;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(status, reason.data(), reason.size());
  throw Error("{}: {}: {}", name, what, reason.data());
}

Owned<AVCodecContext> NewCodec(const AVCodec* codec, std::string_view name) {
  SilenceLog();
  if (codec == nullptr) throw Error("{}: needs a codec that this build of FFmpeg lacks", name);
  auto context = Own(avcodec_alloc_context3(codec));
  context->max_pixels = MaxPaddedPixels();
  return context;
}

std::int64_t MaxPaddedPixels() { return kMaxPicturePixels + kMaxPicturePixels / 8; }

}  // namespace beltwatch::av
