#pragma once

#include <span>

#include "beltwatch/detect/ncc_template.h"

// The search's second stage: following one candidate to its peak.
namespace beltwatch {

// Fills in what Refine needs of each level.
void PrepareRefinement(NccTemplate::Data& data);

// The peak near `pose` at one level of the template. An upright template's score is that of the
// nearest whole pixel. Any other's is that of the pose returned if this is the `last` level, and
// otherwise of one close by.
NccCandidate Refine(const NccTemplate::Data& data, int level, std::span<const cv::Mat> pyramid,
                    const NccPose& pose, bool last);

}  // namespace beltwatch
