#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <vector>

#include "beltwatch/media/video_writer.h"

namespace beltwatch {

// Where `detect --annotate` writes: a picture for each picture and an MP4 for each video, under
// their own names, with "-2" and so on where two share one.
class AnnotatedFolder {
 public:
  // Throws Error if the folder holds any of the inputs, since a copy would take its name.
  AnnotatedFolder(std::filesystem::path folder, const std::vector<std::string>& inputs);

  void Add(const std::string& origin, const cv::Mat& rgb, Seconds time, double fps);
  // Call it after each source.
  void FinishVideo();

 private:
  std::filesystem::path FreeName(const std::string& origin, const std::filesystem::path& extension);

  std::filesystem::path folder_;
  std::set<std::filesystem::path> taken_;
  std::optional<VideoWriter> video_;
};

}  // namespace beltwatch
