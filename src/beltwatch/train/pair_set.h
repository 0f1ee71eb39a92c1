#pragma once

#include <functional>
#include <string>
#include <vector>

#include "beltwatch/core/random.h"
#include "beltwatch/dataset/picture_pairs.h"
#include "beltwatch/enhance/planes.h"
#include "beltwatch/train/enhancer_plan.h"

namespace beltwatch {

struct PairSetOptions {
  LearnedMethod method = LearnedMethod::kLive;
  int patch = 48;  // The largest that will be asked for. Smaller pictures are left out.
  // Pictures that would together take more than this each keep a piece, cut at random.
  double cache_mb = 2048;
  std::uint64_t seed = 0;
  int threads = 1;
};

// An enhancer's training pictures in memory, and batches of them.
class PairSet {
 public:
  // Each of the `lit` pictures is darkened to make pairs. `on_bad_picture` hears of those that
  // cannot be used. Throws Error if none of `pairs` can.
  PairSet(const std::vector<PairFiles>& pairs, const std::vector<std::filesystem::path>& lit,
          const PairSetOptions& options,
          const std::function<void(const std::string&)>& on_bad_picture);

  PairBatch Make(const StagePlan& stage, Random& random) const;

 private:
  struct Side {
    cv::Mat piece;
    FeatureMap thumbnail;  // Of the whole picture, as are the levels.
    Levels levels;
  };
  struct Pair {
    Side dark;
    Side bright;
    cv::Size size;     // Of the whole picture.
    cv::Point origin;  // Of the piece in it.
  };

  Pair Keep(const cv::Mat& dark, const cv::Mat& bright, double pixels, Random& random) const;
  void AddThumbnails(const Pair& pair, float exposure, Random& random, PairBatch& batch) const;
  void AddPatches(const Pair& pair, Random& random, PairBatch& batch) const;

  PairSetOptions options_;
  std::vector<Pair> taken_;
  std::vector<Pair> made_;  // From the lit pictures.
};

}  // namespace beltwatch
