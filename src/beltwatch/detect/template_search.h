#pragma once

#include <span>
#include <vector>

#include "beltwatch/detect/matcher.h"

namespace beltwatch {

// A piece of a view that objects tend to look like. It has no class; the classifier gives that.
struct ObjectTemplate {
  cv::Mat1b grey;
  Box object;           // Within it. The rest is surroundings, which make its outline count.
  int levels = 0;       // The depth of its pyramid; 0 lets the matcher choose.
  float min_score = 0;  // The least NCC that makes a candidate.
  bool by_hand = false;
};

struct TemplateSearchOptions {
  int matches_each = 8;  // The most candidates from one template.
  int finest_level = 1;  // Boxes are fitted afterwards, so a rough place will do.
};

struct TemplateCandidate {
  int template_index = 0;
  float score = 0;  // The NCC.
  Box box;          // Of the object, inside the view.
};

// Finds where objects may be. Threads may share one.
class TemplateSearch {
 public:
  // Throws Error for a template that is flat or too small.
  TemplateSearch(std::span<const ObjectTemplate> templates, const TemplateSearchOptions& options);

  // Best first. A template that is larger than this view finds nothing in it.
  std::vector<TemplateCandidate> Find(const cv::Mat& view) const;

 private:
  std::vector<ObjectTemplate> templates_;
  std::vector<NccTemplate> prepared_;
  TemplateSearchOptions options_;
};

}  // namespace beltwatch
