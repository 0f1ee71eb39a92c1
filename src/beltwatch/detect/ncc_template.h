#pragma once

#include <cmath>
#include <tuple>
#include <vector>

#include "beltwatch/detect/matcher.h"
#include "beltwatch/imaging/ncc_kernel.h"

// What the matcher's parts share. Points are measured from a picture's top-left corner here, so
// that they simply halve from one level to the next.
namespace beltwatch {

// How a template lies in the full-size picture.
struct NccPose {
  cv::Point2d center;
  double angle = 0;  // Radians, anticlockwise as seen.
  double scale = 1;

  // For offsets from the template's centre.
  cv::Matx22d PictureFromTemplate() const {
    const double cosine = scale * std::cos(angle);
    const double sine = scale * std::sin(angle);
    return {cosine, sine, -sine, cosine};
  }
};

struct NccCandidate {
  NccPose pose;
  double score = 0;

  // Orders by score, and settles ties.
  auto Rank() const {
    return std::tuple(score, -pose.center.y, -pose.center.x, -std::abs(pose.angle), pose.angle,
                      pose.scale);
  }
};

// The template at one level of its pyramid.
struct NccLevel {
  cv::Mat grey;
  cv::Mat mask;        // 255 or 0. Its rows have the kernels' slack.
  cv::Point2d center;  // Of the full-size rectangle, in this level's pixels.
  double count = 0;    // These three are of the pixels under the mask.
  double mean = 0;
  double deviation = 0;
  // Its score against itself half a pixel away: what falling between pixels can cost.
  double fidelity = 1;

  // For a template that neither turns nor scales.
  cv::Mat less_128;

  // For any other. Places are relative to `origin`, and values to the rounded mean.
  kernel::PixelList list;
  cv::Point origin;
  cv::Matx66d fit;  // From SumWarped's first six sums to the least-squares factors of their terms.
};

// The coarsest level at one angle and scale, as the scan wants it.
struct NccView {
  struct Run {
    cv::Point start;
    int length;
  };

  NccPose pose;  // When the view's corner is at the picture's.
  int picture_level = 0;
  cv::Size size;
  std::vector<Run> runs;
  std::vector<std::int32_t> weights;  // Four to a word. Each run starts a word.
  kernel::ScanWeights totals{};
};

struct NccTemplate::Data {
  NccTemplateOptions options;
  std::vector<NccLevel> levels;
  std::vector<NccView> views;
  // Offsets from the centre, at full size: the mask's convex hull, and points spread over it.
  std::vector<cv::Point2d> outline;
  std::vector<cv::Point2d> samples;
  double radius = 0;

  bool upright() const {
    return options.max_angle_deg == 0 && options.min_scale == 1 && options.max_scale == 1;
  }
  double max_angle() const { return options.max_angle_deg * CV_PI / 180; }
  int top() const { return static_cast<int>(levels.size()) - 1; }
};

// The picture's level whose pixels are nearest in size to those of the template's `level`.
inline int PictureLevelFor(int level, double scale) {
  return level == 0 ? 0 : std::max(level + cvRound(std::log2(scale)), 0);
}

}  // namespace beltwatch
