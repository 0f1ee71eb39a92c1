#pragma once

#include <string>

#include "beltwatch/core/frame.h"
#include "beltwatch/media/ffmpeg.h"

namespace beltwatch {

// Moves pixels between FFmpeg's frames and ours. Size and format may change from call to call.
class FrameConverter {
 public:
  // `name` starts the message of any Error.
  explicit FrameConverter(std::string name);

  // Shares the pixels of 8-bit planar YUV and RGB, and converts the rest. Transparency is shown
  // over black, and if there is any alpha, `opacity` gets it.
  Frame ToFrame(av::Owned<AVFrame> decoded, cv::Mat* opacity = nullptr);

  // Converts and scales a CV_8UC3 RGB picture to the size, format and colours of `encoder`.
  av::Owned<AVFrame> FromRgb(const cv::Mat& rgb, const AVCodecContext& encoder);

 private:
  av::Owned<AVFrame> Convert(const AVFrame& from, cv::Size size, AVPixelFormat format,
                             AVColorSpace matrix, AVColorRange range);

  std::string name_;
  av::Owned<SwsContext> scaler_;
};

}  // namespace beltwatch
