#pragma once

#include <span>
#include <vector>

#include "beltwatch/detect/ncc_template.h"

// The search's first stage: every place, angle and scale, at the coarsest level.
namespace beltwatch {

// The coarsest level at each angle and scale to try. Throws Error if they would be too many.
std::vector<NccView> MakeViews(const NccTemplate::Data& data);

struct NccScanRequest {
  const NccTemplate::Data* data;
  double least_score;
  size_t most;
};

// For each request, its best peaks in no order. Scores are approximate. Throws Error if a
// request would take minutes.
std::vector<std::vector<NccCandidate>> ScanPyramid(std::span<const cv::Mat> pyramid,
                                                   std::span<const NccScanRequest> requests,
                                                   int threads);

}  // namespace beltwatch
