#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>

namespace beltwatch {

using Seconds = std::chrono::duration<double>;

// What a frame's three planes hold: red, green and blue, or Y, Cb and Cr under a standard's matrix.
enum class ColourSpace : std::uint8_t { kRgb, kBt601, kBt709, kBt2020 };

// One upright picture as the decoder left it. Copies share the pixels, which nobody changes.
struct Frame {
  // CV_8UC1 each. All three cover the whole picture; the last two may be coarser than the first.
  std::array<cv::Mat, 3> planes;
  ColourSpace colour_space = ColourSpace::kRgb;
  bool full_range = true;  // Otherwise luma spans 16 to 235 and chroma 16 to 240.

  std::int64_t sequence = 0;  // Counts a source's frames from 0, dropped ones included.
  Seconds time{0};            // Capture time since the source's first frame. Never goes back.

  std::shared_ptr<const void> owner;  // Keeps planes alive that point into a decoder's buffer.

  // Copies a CV_8UC3 picture. Colour pictures are in RGB order throughout the project.
  static Frame FromRgb(const cv::Mat& rgb);

  cv::Size size() const { return planes[0].size(); }
};

}  // namespace beltwatch
