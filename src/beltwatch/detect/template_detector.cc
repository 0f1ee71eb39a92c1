#include "beltwatch/detect/template_detector.h"

#include <algorithm>

#include "beltwatch/detect/box_fit.h"

namespace beltwatch {
namespace {

constexpr size_t kMostClassified = 16;  // In one view. It bounds the time that a frame takes.

// Of boxes that are best first, those that are not mostly a better one over again.
std::vector<Detection> Distinct(std::span<const Detection> boxes, float min_score) {
  std::vector<Detection> kept;
  for (const Detection& found : boxes) {
    if (found.score < min_score || kept.size() == kMostClassified) break;
    const auto repeats = [&](const Detection& better) {
      return Intersection(found.box, better.box).area() >
             0.55F * std::min(found.box.area(), better.box.area());
    };
    if (std::ranges::none_of(kept, repeats)) kept.push_back(found);
  }
  return kept;
}

}  // namespace

TemplateDetector::TemplateDetector(TemplateModel model)
    : Detector(model.classes, model.input, model.score_threshold, model.enhancer),
      model_(std::move(model)),
      search_(model_.templates, model_.search) {}

std::vector<Detection> TemplateDetector::Detect(const cv::Mat& view, float min_score) const {
  return DetectInContext(view, {view}, min_score);
}

std::vector<Detection> TemplateDetector::DetectInContext(const cv::Mat& view,
                                                         const ViewContext& context,
                                                         float min_score) const {
  const Screen screen(context, model_.screening);
  std::vector<Detection> found;
  for (const TemplateCandidate& match : search_.Find(view)) {
    if (screen.Passes(match.box)) found.push_back({0, match.score, match.box});
  }
  if (model_.fit && !found.empty()) {
    found = FitBoxes(*model_.fit, BoxLayouts(view), found);
    std::erase_if(found, [&](const Detection& moved) { return !screen.Passes(moved.box); });
  }
  found = Distinct(found, min_score);

  const cv::Mat& surface = model_.enhanced_features ? view : context.plain;
  for (Detection& object : found) {
    const std::vector<float> chances =
        model_.classifier.Predict(ObjectFeatures(surface, object.box, model_.features));
    // The last answer is coal, which counts by what it leaves to the others.
    const auto likeliest = std::max_element(chances.begin(), chances.end() - 1);
    object.class_id = static_cast<int>(likeliest - chances.begin());
    object.score *= *likeliest;
  }
  std::erase_if(found, [&](const Detection& object) { return object.score < min_score; });
  std::ranges::stable_sort(found, std::greater{}, &Detection::score);
  return found;
}

}  // namespace beltwatch
