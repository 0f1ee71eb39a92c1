#pragma once

#include <filesystem>
#include <memory>

#include "beltwatch/core/frame.h"

namespace beltwatch {

// Writes H.264 into the container that the extension names. The file appears on Finish().
class VideoWriter {
 public:
  // Throws Error at once for an unknown container or a path that cannot be written.
  VideoWriter(const std::filesystem::path& path, double fps);
  ~VideoWriter();

  // Appends a CV_8UC3 RGB picture shown at `time`. The first picture sets the video's size.
  void Write(const cv::Mat& rgb, Seconds time);
  void Finish();

 private:
  struct Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace beltwatch
