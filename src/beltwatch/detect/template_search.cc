#include "beltwatch/detect/template_search.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace beltwatch {
namespace {

// The view is grown by this much, so that an object at its edge has surroundings to match.
constexpr int kBorder = 32;

}  // namespace

TemplateSearch::TemplateSearch(std::span<const ObjectTemplate> templates,
                               const TemplateSearchOptions& options)
    : templates_(templates.begin(), templates.end()), options_(options) {
  for (const ObjectTemplate& one : templates) {
    prepared_.emplace_back(one.grey, cv::Mat(), NccTemplateOptions{.levels = one.levels});
  }
}

std::vector<TemplateCandidate> TemplateSearch::Find(const cv::Mat& view) const {
  cv::Mat grey;
  cv::cvtColor(view, grey, cv::COLOR_RGB2GRAY);
  cv::copyMakeBorder(grey, grey, kBorder, kBorder, kBorder, kBorder, cv::BORDER_REPLICATE);
  MatchOptions options{
      .min_score = 1, .max_matches = options_.matches_each, .finest_level = options_.finest_level};
  std::vector<NccTemplate> fitting;
  std::vector<int> indices;
  for (int i = 0; i < std::ssize(prepared_); ++i) {
    if (!prepared_[i].FitsIn(grey.size())) continue;
    fitting.push_back(prepared_[i]);
    indices.push_back(i);
    options.min_score = std::min(options.min_score, templates_[i].min_score);
  }

  std::vector<TemplateCandidate> candidates;
  for (const TemplateMatch& match : FindMatches(grey, fitting, options)) {
    const int index = indices[match.template_index];
    const ObjectTemplate& found = templates_[index];
    const Box placed =
        Box::Around(match.box.center() - cv::Point2f(kBorder, kBorder), match.box.size());
    const Box box =
        Intersection(Remap(found.object, Box::Of(found.grey.size()), placed), Box::Of(view.size()));
    if (match.score >= found.min_score && box.area() > 0.25F * found.object.area()) {
      candidates.push_back({index, match.score, box});
    }
  }
  return candidates;
}

}  // namespace beltwatch
