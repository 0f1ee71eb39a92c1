#pragma once

#include <filesystem>

#include "beltwatch/train/training_set.h"

namespace beltwatch {

// The pictures that fine-tuning makes for itself. They are files like any other sample's, in a
// hidden folder beside the model that goes when this does. The same calls make the same pictures.
class MadePictures {
 public:
  static constexpr size_t kMostFrames = 600;  // From one piece of footage.
  static constexpr size_t kLeastFrames = 5;

  explicit MadePictures(const std::filesystem::path& model);
  MadePictures(const MadePictures&) = delete;
  MadePictures& operator=(const MadePictures&) = delete;
  ~MadePictures();

  // Frames spread evenly through a video or a folder of pictures that shows no objects. The last
  // fifth is for validation. Throws Error for a live camera, or if too few frames can be read.
  Dataset ReadNormalFootage(const std::filesystem::path& footage,
                            const std::optional<BeltCorners>& corners,
                            const std::function<void(const std::string&)>& on_bad_frame);

  // If `set` has no examples of a class that can be rendered, fills its `rehearsal` and `pasted`.
  void StandInForMissingClasses(TrainingSet& set, int threads);

 private:
  Sample Write(const std::string& name, const cv::Mat& rgb, Sample sample) const;

  std::filesystem::path folder_;
  int footage_count_ = 0;
};

// Whether the name is that of a video file.
bool HasVideoExtension(const std::filesystem::path& path);

}  // namespace beltwatch
