#pragma once

#include <filesystem>
#include <functional>

#include "beltwatch/detect/template_search.h"
#include "beltwatch/imaging/belt_view.h"
#include "beltwatch/train/object_examples.h"

namespace beltwatch {

struct TemplateChoiceOptions {
  int count = 32;
  int levels = 0;       // Of every pyramid; 0 goes by each template's size.
  float min_share = 0;  // Objects that take less of their picture are passed over.
  TemplateSearchOptions search;
  int threads = 1;
  std::function<bool()> stop = [] { return false; };  // Asked before each picture but the first.
};

// Chooses templates, and a threshold for each, without an expert. Labelled objects and averages of
// like ones are tried on the pictures, and so are those `offered`. Then, one at a time, the one is
// taken that best finds the objects which those before it found least well.
// Throws Error if no object is large enough, or all are flat.
std::vector<ObjectTemplate> ChooseTemplates(std::span<const LabelledPicture> pictures,
                                            std::vector<ObjectTemplate> offered,
                                            const TemplateChoiceOptions& options, Random& random);

// A picture of one object, cut by hand from a frame of size `frame`, as a template for that frame's
// view. Throws Error, naming the file, if it is flat, too small or larger than the frame.
ObjectTemplate ReadHandCutTemplate(const std::filesystem::path& path, cv::Size frame,
                                   const InputShape& input);

}  // namespace beltwatch
