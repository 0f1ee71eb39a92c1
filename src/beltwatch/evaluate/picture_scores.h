#pragma once

#include <string>
#include <vector>

#include "beltwatch/dataset/picture_pairs.h"
#include "beltwatch/enhance/enhancer.h"

namespace beltwatch {

// These two compare CV_8UC3 pictures of one size. PSNR is in dB, and 100 for equal pictures.
double Psnr(const cv::Mat& a, const cv::Mat& b);
// The mean over the channels, with a Gaussian window of sigma 1.5, over the valid area. The window
// is 11x11, or as large as a smaller picture allows.
double Ssim(const cv::Mat& a, const cv::Mat& b);

struct Likeness {
  double psnr = 0;
  double ssim = 0;
};

// Means over the pairs that could be read.
struct EnhancerScores {
  size_t pairs = 0;
  Likeness unaided;
  // The bright picture sets the brightness: for KinD and KinD++ through the ratio, as in their
  // authors' scripts, and for any other by scaling the result to its mean.
  Likeness aided;
  std::vector<std::string> errors;
};

EnhancerScores ScoreEnhancer(const Enhancer& enhancer, const std::vector<PairFiles>& pairs,
                             int threads, const ProgressCallback& on_progress = {});

}  // namespace beltwatch
