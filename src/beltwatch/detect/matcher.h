#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "beltwatch/core/box.h"

// Template matching by zero-mean normalised cross-correlation (NCC), coarse to fine.
// docs/matching.md has the method. Pictures are CV_8UC1, or CV_8UC3 RGB, which is turned to grey.
namespace beltwatch {

// How a template may lie in a picture. The search's cost grows with both ranges.
struct NccTemplateOptions {
  float max_angle_deg = 0;  // Either way, up to 180.
  float min_scale = 1;      // From 0.25 to 4.
  float max_scale = 1;
  int levels = 0;  // The pyramid's depth, where 1 is full size alone; 0 lets the template choose.
};

// A template made ready for searching. Copies are cheap, and threads may share one.
class NccTemplate {
 public:
  // `mask` is empty, or CV_8UC1 of the same size and zero where the template is to be ignored.
  // Throws Error, with the cause and no file name, for a template that is flat, too small or too
  // small for its `levels`, for a mask that does not fit, and for options out of range or too
  // costly.
  explicit NccTemplate(const cv::Mat& picture, const cv::Mat& mask = {},
                       const NccTemplateOptions& options = {});

  cv::Size size() const;
  int levels() const;

  // Whether some allowed angle and scale puts it wholly inside a picture of this size.
  bool FitsIn(cv::Size picture) const;
  void RequireFitIn(cv::Size picture) const;  // Throws Error, with both sizes.

  struct Data;
  const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

struct MatchOptions {
  float min_score = 0.5F;    // From 0 to 1.
  int max_matches = 20;      // For each template. Fewer is faster.
  float max_overlap = 0.5F;  // The share that two matches of a template may have in common.
  // The search stops at this level, or at a template's coarsest, and scores are that level's.
  // Each step up halves the precision and quarters the cost of following a candidate.
  int finest_level = 0;
  int threads = 1;
};

struct TemplateMatch {
  int template_index = 0;
  cv::Point2f center;   // Of the template's rectangle. The top-left pixel's centre is (0, 0).
  float angle_deg = 0;  // Anticlockwise as seen, from -180 to 180.
  float scale = 1;
  float score = 0;  // The NCC there, at most 1. A flat window scores 0.
  Box box;          // Around the turned and scaled template, or its mask, in Box's coordinates.
};

// The matches of all the templates, best first, from one pyramid of the picture. The results do
// not depend on `threads`. Throws Error for options out of range, for a template that does not
// fit in the picture, and for a search that would take minutes.
std::vector<TemplateMatch> FindMatches(const cv::Mat& picture,
                                       std::span<const NccTemplate> templates,
                                       const MatchOptions& options = {});

}  // namespace beltwatch
