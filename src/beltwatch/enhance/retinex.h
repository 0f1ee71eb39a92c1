#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "beltwatch/enhance/enhancer.h"

namespace beltwatch {

enum class RetinexVariant : std::uint8_t {
  kSsr,          // One scale.
  kMsr,          // Several scales, with equal weights.
  kMsrcr,        // MSR with colour restoration.
  kAdaptiveMsr,  // Three scales, weighted by a softmax of the means of red, green and blue.
};

struct RetinexOptions {
  RetinexVariant variant = RetinexVariant::kAdaptiveMsr;
  // The blurs, in pixels, each from 4 to 10,000. Empty means 80 for SSR, and else 15, 80 and 250.
  std::vector<float> sigmas;
  // Divides the means, in grey levels, before the softmax. 1 all but picks one scale, and 255
  // weighs them nearly alike.
  float temperature = 32;
  bool denoise = false;  // A 3x3 Gaussian blur comes first.
};

// The default options of "ssr", "msr", "msrcr" or "adaptive-msr"; nothing for any other name.
std::optional<RetinexOptions> RetinexNamed(std::string_view name);

// Divides a picture by an estimate of its light. docs/retinex.md has the equations. The output
// changes smoothly with the input, with no stretch to each picture's extremes, so video is steady.
class RetinexEnhancer : public Enhancer {
 public:
  // Throws Error for options out of range, or a number of sigmas that the variant cannot take.
  explicit RetinexEnhancer(RetinexOptions options = {});

  cv::Mat Enhance(const cv::Mat& rgb) const override;

  // With the sigmas filled in.
  const RetinexOptions& options() const { return options_; }

 private:
  RetinexOptions options_;
};

}  // namespace beltwatch
