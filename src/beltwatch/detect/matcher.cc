#include "beltwatch/detect/matcher.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <queue>
#include <set>

#include "beltwatch/core/error.h"
#include "beltwatch/core/parallel.h"
#include "beltwatch/detect/ncc_refine.h"
#include "beltwatch/detect/ncc_scan.h"
#include "beltwatch/imaging/pyramid.h"

namespace beltwatch {
namespace {

constexpr int kMaxMatches = 1000;
// The scan keeps this many peaks, and more for each match wanted. A round object makes a peak in
// every view, and must not crowd the others out.
constexpr size_t kScanPeaks = 200;
constexpr size_t kScanPeaksPerMatch = 8;
constexpr size_t kMostViewsPerMatch = 128;
constexpr double kHopeMargin = 0.01;
// What a true match keeps of its score between two views, and between two full-size pixels.
constexpr double kBetweenViews = 0.9;
constexpr double kBetweenFullPixels = 0.7;

// The search for one template. It always follows the candidate that could still score the most,
// one level at a time, so the rest cost nothing once enough matches have beaten them.
class BestFirstSearch {
 public:
  BestFirstSearch(const NccTemplate::Data& data, const MatchOptions& options)
      : data_(data), options_(options), finest_(std::min(options.finest_level, data.top())) {}

  NccScanRequest request() const {
    // The inverse of Hope.
    const double wanted = std::max(options_.min_score - kHopeMargin, 0.01);
    const double kept = ContrastKept(data_.top());
    const size_t per_match = kScanPeaksPerMatch + std::min(data_.views.size(), kMostViewsPerMatch);
    return {&data_, Fidelity(scanned()) * kept / std::sqrt(1 / (wanted * wanted) - 1 + kept * kept),
            kScanPeaks + per_match * options_.max_matches};
  }

  std::vector<NccCandidate> Run(std::span<const cv::Mat> pyramid,
                                const std::vector<NccCandidate>& peaks) {
    for (const NccCandidate& peak : peaks) Push(peak, scanned());
    std::vector<NccCandidate> matches;
    while (!queue_.empty() && std::ssize(matches) < options_.max_matches) {
      const Node node = queue_.top();
      queue_.pop();
      // An unfinished candidate may yet move out from under a match.
      const bool finished = node.level == finest_;
      const double allowed = std::min(options_.max_overlap + (finished ? 0 : 0.2), 0.99);
      const auto hides = [&](const NccCandidate& match) {
        return Overlap(match.pose, node.candidate.pose) > allowed;
      };
      if (std::ranges::any_of(matches, hides)) continue;
      if (finished) {
        matches.push_back(node.candidate);
        continue;
      }
      const int level = node.level - 1;
      const NccCandidate refined =
          Refine(data_, level, pyramid, node.candidate.pose, level == finest_);
      if (level == finest_ || IsNew(refined.pose, level)) Push(refined, level);
    }
    return matches;
  }

 private:
  struct Node {
    double hope;
    int level;  // That of its score.
    NccCandidate candidate;

    bool operator<(const Node& other) const {
      return hope != other.hope ? hope < other.hope : candidate.Rank() < other.candidate.Rank();
    }
  };

  // The level of a candidate that has only been scanned.
  int scanned() const { return data_.top() + 1; }

  // The least share of its score that a true match keeps, for lying between pixels and views.
  double Fidelity(int level) const {
    const double fidelity = data_.levels[std::min(level, data_.top())].fidelity;
    if (data_.upright()) return fidelity;
    if (level != scanned()) return (2 + fidelity) / 3;  // Once aligned, only blur is left.
    return kBetweenViews * (data_.top() == 0 ? kBetweenFullPixels : fidelity);
  }

  double ContrastKept(int level) const {
    return std::min(
        data_.levels[std::min(level, data_.top())].deviation / data_.levels[finest_].deviation,
        1.0);
  }

  // The most that a score is likely to become. A shadow or a cover weighs as much at every level
  // while the template's own contrast fades, so it harms a coarse score more than the last one.
  double Hope(double score, int level) const {
    if (level == finest_ || score <= 0) return score;
    const double aligned = score / Fidelity(level);
    const double kept = ContrastKept(level);
    return 1 / std::sqrt(1 + kept * kept * (1 / (aligned * aligned) - 1)) + kHopeMargin;
  }

  void Push(const NccCandidate& candidate, int level) {
    const double hope = Hope(candidate.score, level);
    if (hope >= options_.min_score && hope > 0) queue_.push({hope, level, candidate});
  }

  // Neighbouring peaks often lead to one pose, which need be followed only once.
  bool IsNew(const NccPose& pose, int level) {
    const double pixel = 1 << level;
    const double reach = data_.radius / pixel;
    return seen_
        .insert({level, cvRound(pose.center.x / pixel / pose.scale),
                 cvRound(pose.center.y / pixel / pose.scale), cvRound(pose.angle * reach),
                 cvRound(std::log(pose.scale) * reach)})
        .second;
  }

  // The share of the smaller that the other covers.
  double Overlap(NccPose a, NccPose b) const {
    const cv::Point2d apart = a.center - b.center;
    if (apart.dot(apart) > std::pow(data_.radius * (a.scale + b.scale), 2)) return 0;
    if (a.scale > b.scale) std::swap(a, b);
    const NccLevel& full = data_.levels[0];
    const cv::Matx22d back = b.PictureFromTemplate().inv();
    const cv::Matx22d turn = back * a.PictureFromTemplate();
    const cv::Point2d shift = back * (a.center - b.center) + full.center;
    const cv::Rect2d whole({}, cv::Size2d(full.mask.size()));
    const auto covered = std::ranges::count_if(data_.samples, [&](const cv::Point2d& sample) {
      const cv::Point2d at = turn * sample + shift;
      return whole.contains(at) &&
             full.mask.at<uchar>(static_cast<int>(at.y), static_cast<int>(at.x));
    });
    return static_cast<double>(covered) / static_cast<double>(data_.samples.size());
  }

  const NccTemplate::Data& data_;
  const MatchOptions& options_;
  int finest_;
  std::priority_queue<Node> queue_;
  std::set<std::array<int, 5>> seen_;
};

void Check(const MatchOptions& options) {
  if (!(options.min_score >= 0 && options.min_score <= 1))
    throw Error("min_score is {}; it must be from 0 to 1", options.min_score);
  if (!(options.max_overlap >= 0 && options.max_overlap <= 1))
    throw Error("max_overlap is {}; it must be from 0 to 1", options.max_overlap);
  if (options.max_matches < 1 || options.max_matches > kMaxMatches)
    throw Error("max_matches is {}; it must be from 1 to {}", options.max_matches, kMaxMatches);
  if (options.finest_level < 0)
    throw Error("finest_level is {}; it must be 0 or more", options.finest_level);
}

TemplateMatch Describe(const NccTemplate::Data& data, size_t index, const NccCandidate& found) {
  const auto& [pose, score] = found;
  const auto dot = [&, turn = pose.PictureFromTemplate()](const cv::Point2d& corner) {
    return Box::Around(pose.center + turn * corner, {});
  };
  Box box = dot(data.outline[0]);
  for (const cv::Point2d& corner : data.outline) box = Enclosing(box, dot(corner));
  return {static_cast<int>(index),
          pose.center - cv::Point2d(0.5, 0.5),
          static_cast<float>(pose.angle * 180 / CV_PI),
          static_cast<float>(pose.scale),
          static_cast<float>(score),
          box};
}

}  // namespace

std::vector<TemplateMatch> FindMatches(const cv::Mat& picture,
                                       std::span<const NccTemplate> templates,
                                       const MatchOptions& options) {
  Check(options);
  std::vector<NccScanRequest> requests;
  int levels = 1;
  for (const NccTemplate& wanted : templates) {
    wanted.RequireFitIn(picture.size());
    const NccTemplate::Data& data = wanted.data();
    requests.push_back(BestFirstSearch(data, options).request());
    levels = std::max(levels, PictureLevelFor(data.top(), data.options.max_scale) + 1);
  }
  const int threads = std::max(options.threads, 1);
  const std::vector<cv::Mat> pyramid = GreyPyramid(picture, levels);
  std::vector<std::vector<NccCandidate>> found = ScanPyramid(pyramid, requests, threads);
  ParallelFor(
      found.size(),
      [&](size_t i) {
        found[i] = BestFirstSearch(templates[i].data(), options).Run(pyramid, found[i]);
      },
      threads);

  std::vector<TemplateMatch> matches;
  for (size_t i = 0; i < found.size(); ++i) {
    for (const NccCandidate& match : found[i])
      matches.push_back(Describe(templates[i].data(), i, match));
  }
  std::ranges::stable_sort(matches, std::greater(), &TemplateMatch::score);
  return matches;
}

}  // namespace beltwatch
