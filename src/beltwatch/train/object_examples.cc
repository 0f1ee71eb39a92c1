#include "beltwatch/train/object_examples.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "beltwatch/core/parallel.h"
#include "beltwatch/detect/object_mask.h"

namespace beltwatch {
namespace {

std::optional<ObjectInPicture> AnyCoal(std::span<const LabelledPicture> pictures,
                                       std::span<const ObjectInPicture> objects, Random& random) {
  for (int attempt = 0; attempt < 20; ++attempt) {
    const size_t picture = random.Below(pictures.size());
    const Box whole = Box::Of(pictures[picture].rgb.size());
    Box box = objects[random.Below(objects.size())].label.box;
    if (random.Chance(0.25F)) {
      box = Box::Around({random.Uniform(0, whole.x2), random.Uniform(0, whole.y2)}, box.size());
    }
    box = Intersection(box, whole);
    if (box.area() > 0 && ClearOfLabels(box, pictures[picture].labels)) {
      return ObjectInPicture{picture, {.box = box}};
    }
  }
  return std::nullopt;
}

// The features of an object as another frame might show it.
std::vector<float> VariedFeatures(const cv::Mat& view, Box box,
                                  std::span<const FeatureGroup> features, Random& random) {
  box = JitterBox(box, random.Uniform(0, 0.06F), view.size(), random);
  const float margin = 0.4F * std::sqrt(box.area()) + 8;
  const cv::Rect source =
      PixelsOf(Box::Around(box.center(), box.size() + cv::Size2f(margin, margin)), view.size());
  const cv::Size size(cv::Size2f(source.size()) * random.LogUniform(0.85F, 1.2F));
  cv::Mat3b piece;
  // Interpolating would smooth the texture.
  cv::resize(view(source), piece, size, 0, 0, cv::INTER_NEAREST);
  box = Remap(box, Box::Of(cv::Rect2f(source)), Box::Of(size));
  if (random.Chance(0.5F)) {
    cv::flip(piece, piece, 1);
    const auto width = static_cast<float>(size.width);
    box = {width - box.x2, box.y1, width - box.x1, box.y2};
  }
  const float gain = random.LogUniform(0.65F, 1.4F);
  const cv::Matx33f light = cv::Matx33f::diag(
      {gain * random.LogUniform(0.97F, 1.03F), gain, gain * random.LogUniform(0.97F, 1.03F)});
  cv::transform(piece, piece, light);
  return ObjectFeatures(piece, box, features);
}

}  // namespace

std::vector<ObjectInPicture> ListObjects(std::span<const LabelledPicture> pictures) {
  std::vector<ObjectInPicture> objects;
  for (size_t i = 0; i < pictures.size(); ++i) {
    for (const Label& label : pictures[i].labels) {
      if (!label.crowd) objects.push_back({i, label});
    }
  }
  return objects;
}

Box JitterBox(const Box& box, float amount, cv::Size picture, Random& random) {
  const auto shift = [&](float side) {
    return std::clamp(amount * random.Normal(), -0.45F, 0.45F) * side;
  };
  const Box moved = Intersection({box.x1 + shift(box.width()), box.y1 + shift(box.height()),
                                  box.x2 + shift(box.width()), box.y2 + shift(box.height())},
                                 Box::Of(picture));
  return moved.area() > 0 ? moved : box;
}

bool ClearOfLabels(const Box& box, std::span<const Label> labels) {
  return std::ranges::all_of(labels, [&](const Label& label) {
    return Intersection(box, label.box).area() < 0.2F * std::min(box.area(), label.box.area());
  });
}

MlpExamples CollectExamples(std::span<const LabelledPicture> pictures, int classes,
                            std::span<const FeatureGroup> features, int count, Random& random,
                            int threads) {
  std::vector<ObjectInPicture> objects = ListObjects(pictures);
  random.Shuffle(objects);
  std::vector<std::vector<ObjectInPicture>> by_answer(classes + 1);
  for (const ObjectInPicture& object : objects) by_answer[object.label.class_id].push_back(object);
  const size_t each = std::max(count / (classes + 1), 20);
  for (size_t i = 0; i < each; ++i) {
    if (const auto coal = AnyCoal(pictures, objects, random)) by_answer.back().push_back(*coal);
  }

  const std::uint64_t seed = random.Next();
  std::vector<std::vector<float>> rows(by_answer.size() * each);
  const auto measure = [&](size_t i) {
    const std::vector<ObjectInPicture>& choice = by_answer[i / each];
    if (choice.empty()) return;
    const auto& [picture, label] = choice[i % each % choice.size()];
    Random own(seed, i);
    rows[i] = VariedFeatures(pictures[picture].rgb, label.box, features, own);
  };
  ParallelFor(rows.size(), measure, threads);
  MlpExamples examples;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].empty()) examples.Add(rows[i], static_cast<int>(i / each), classes + 1);
  }
  return examples;
}

void ClassifierScores::Add(const Mlp& classifier, std::span<const FeatureGroup> features,
                           const LabelledPicture& view) {
  counts.resize(classifier.outputs, std::vector<int>(classifier.outputs));
  for (const auto& [picture, label] : ListObjects({&view, 1})) {
    const std::vector<float> chances =
        classifier.Predict(ObjectFeatures(view.rgb, label.box, features));
    ++counts[label.class_id][std::ranges::max_element(chances) - chances.begin()];
  }
}

int ClassifierScores::objects() const {
  int sum = 0;
  for (const std::vector<int>& row : counts) sum += std::reduce(row.begin(), row.end());
  return sum;
}

std::optional<double> ClassifierScores::accuracy() const {
  double right = 0;
  for (size_t i = 0; i < counts.size(); ++i) right += counts[i][i];
  return objects() > 0 ? std::optional(right / objects()) : std::nullopt;
}

}  // namespace beltwatch
