#include "beltwatch/train/starting_model.h"

#include "beltwatch/dataset/anchors.h"
#include "beltwatch/graph/yolo.h"

namespace beltwatch {

DetectorModel StartingModel(const TrainingSet& set, const StartOptions& options) {
  YoloOptions shape = kSlimYolo;
  shape.width = options.width.value_or(shape.width);
  shape.depth = options.depth.value_or(shape.depth);
  DetectorModel model{.graph = MakeYoloV4(static_cast<int>(set.classes.size()), shape),
                      .classes = set.classes};
  if (options.fit_anchors.value_or(true)) {
    SetAnchors(model.graph, FitAnchors(BoxShapes(set.train, model.input),
                                       AnchorsOf(model.graph).size(), AnchorSeeding::kPlusPlus, 0));
  }
  return model;
}

}  // namespace beltwatch
