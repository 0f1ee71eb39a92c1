#pragma once

#include "beltwatch/detect/template_search.h"
#include "beltwatch/train/object_examples.h"

namespace beltwatch {

// The MLP of box_fit.h, from `start` if there is one. It learns from the boxes that `search` finds
// in the views and from loosened labels, and then also from the wrong boxes that it leads itself
// to. `stop` is asked now and then, with the share of the work that should be done by now. The
// result does not depend on `threads`.
Mlp TrainBoxFit(std::span<const LabelledPicture> views, const TemplateSearch& search,
                const std::optional<Mlp>& start, const std::function<bool(double)>& stop,
                Random& random, int threads = 1);

}  // namespace beltwatch
