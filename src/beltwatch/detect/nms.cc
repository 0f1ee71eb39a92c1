#include "beltwatch/detect/nms.h"

#include <algorithm>
#include <cmath>

namespace beltwatch {
namespace {

constexpr float kDistanceExponent = 0.6F;

bool SameObject(const Box& a, const Box& b, float threshold) {
  const float iou = Iou(a, b);
  if (iou <= threshold) return false;
  const cv::Point2f apart = a.center() - b.center();
  const cv::Point2f diagonal(Enclosing(a, b).size());
  return iou - std::pow(apart.dot(apart) / diagonal.dot(diagonal), kDistanceExponent) > threshold;
}

}  // namespace

std::vector<Detection> SuppressOverlaps(std::vector<Detection> candidates, float threshold) {
  std::ranges::stable_sort(candidates, std::greater{}, &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& candidate : candidates) {
    const bool repeated = std::ranges::any_of(kept, [&](const Detection& better) {
      return better.class_id == candidate.class_id &&
             SameObject(better.box, candidate.box, threshold);
    });
    if (!repeated) kept.push_back(candidate);
    if (kept.size() == kMaxDetections) break;
  }
  return kept;
}

}  // namespace beltwatch
