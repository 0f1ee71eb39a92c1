#pragma once

// What the tests of this folder share. The ffmpeg command and OpenCV are their outside judges.

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "beltwatch/media/open_source.h"
#include "support/support.h"

namespace beltwatch {

// Runs the ffmpeg command in `folder`.
inline void Ffmpeg(const ScratchFolder& folder, const std::string& arguments) {
  const std::string command =
      fmt::format("cd '{}' && ffmpeg -nostdin -y -v error {}", folder.path().string(), arguments);
  // NOLINTNEXTLINE(bugprone-command-processor): the arguments are the tests' own.
  ASSERT_EQ(std::system(command.c_str()), 0) << command;
}

inline std::string BytesOf(const std::filesystem::path& path) { return ReadFile(path, 1 << 28); }

// A smooth, colourful RGB picture with no symmetry.
inline cv::Mat TestPicture(cv::Size size) {
  const cv::Mat corners =
      cv::Mat_<cv::Vec3b>({2, 2}, {{220, 40, 30}, {30, 200, 50}, {40, 50, 210}, {230, 220, 60}});
  cv::Mat rgb;
  cv::resize(corners, rgb, size);
  return rgb;
}

// A frame's RGB picture, by the definitions of the standards.
inline cv::Mat PlainRgb(const Frame& frame) {
  std::array<cv::Mat, 3> planes;
  for (int i = 0; i < 3; ++i) cv::resize(frame.planes[i], planes[i], frame.size());
  cv::Mat pixels;
  cv::merge(planes.data(), 3, pixels);
  if (frame.colour_space == ColourSpace::kRgb) return pixels;
  cv::Vec2d weights(0.299, 0.114);
  if (frame.colour_space == ColourSpace::kBt709) weights = {0.2126, 0.0722};
  if (frame.colour_space == ColourSpace::kBt2020) weights = {0.2627, 0.0593};
  const double kr = weights[0], kb = weights[1], kg = 1 - kr - kb;
  const cv::Scalar gain =
      frame.full_range ? cv::Scalar::all(1) : cv::Scalar(255. / 219, 255. / 224, 255. / 224);
  pixels.convertTo(pixels, CV_32F);
  cv::multiply(pixels - cv::Scalar(frame.full_range ? 0 : 16, 128, 128), gain, pixels);
  const cv::Matx33d rgb_from_yuv(1, 0, 2 * (1 - kr), 1, -2 * kb * (1 - kb) / kg,
                                 -2 * kr * (1 - kr) / kg, 1, 2 * (1 - kb), 0);
  cv::transform(pixels, pixels, rgb_from_yuv);
  pixels.convertTo(pixels, CV_8U);
  return pixels;
}

// The mean difference in grey levels, or 255 if the sizes differ.
inline double Difference(const Frame& frame, const cv::Mat& rgb) {
  if (frame.size() != rgb.size()) return 255;
  return cv::norm(PlainRgb(frame), rgb, cv::NORM_L1) / static_cast<double>(rgb.total() * 3);
}

// All that a source gives, to its end.
struct Reading {
  std::vector<Frame> frames;
  std::vector<std::string> errors;
  double fps = 0;
};

inline Reading ReadAll(const std::string& location, const SourceOptions& options = {}) {
  const auto source = OpenSource(location, options);
  Reading reading{.fps = source->fps()};
  while (true) {
    try {
      const std::optional<Frame> frame = source->Next();
      if (!frame) return reading;
      reading.frames.push_back(*frame);
    } catch (const Error& error) {
      reading.errors.emplace_back(error.what());
    }
  }
}

inline Seconds TimeOf(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

}  // namespace beltwatch
