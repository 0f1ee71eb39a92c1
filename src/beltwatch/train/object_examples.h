#pragma once

#include "beltwatch/dataset/jitter.h"
#include "beltwatch/detect/object_features.h"
#include "beltwatch/train/train_mlp.h"

namespace beltwatch {

// A labelled object, and the picture that it is in.
struct ObjectInPicture {
  size_t picture = 0;
  Label label;
};

// Without the crowds.
std::vector<ObjectInPicture> ListObjects(std::span<const LabelledPicture> pictures);

// Moves each side by about `amount` of the box's size, and keeps the box in the picture.
Box JitterBox(const Box& box, float amount, cv::Size picture, Random& random);

// Whether less than a fifth of `box` or of any labelled box is shared between them.
bool ClearOfLabels(const Box& box, std::span<const Label> labels);

// How many examples the classifier learns from.
constexpr int kClassifierExamples = 4000;

// About `count` examples for the classifier, as many for each of the `classes` as for coal, which
// is the answer after the last class. Objects are shown mirrored, rescaled, relit and loosely
// boxed. Coal is what other pictures have where one picture has an object, or at any other place.
// The pictures must hold an object. The result does not depend on `threads`.
MlpExamples CollectExamples(std::span<const LabelledPicture> pictures, int classes,
                            std::span<const FeatureGroup> features, int count, Random& random,
                            int threads = 1);

// What the classifier answers for labelled boxes, as [true class][answer]. Coal is the last answer.
struct ClassifierScores {
  std::vector<std::vector<int>> counts;

  void Add(const Mlp& classifier, std::span<const FeatureGroup> features,
           const LabelledPicture& view);
  int objects() const;
  std::optional<double> accuracy() const;  // Nothing without objects.
};

}  // namespace beltwatch
