#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "beltwatch/detect/mlp.h"
#include "beltwatch/detect/object_features.h"
#include "beltwatch/detect/screening.h"
#include "beltwatch/detect/template_search.h"
#include "beltwatch/imaging/belt_view.h"

namespace beltwatch {

constexpr int kTemplateModelFormat = 1;
constexpr int kMaxTemplates = 256;

// Everything that a template model's file holds, in the order of the chain.
struct TemplateModel {
  std::vector<std::string> classes;
  InputShape input;
  std::string enhancer = "adaptive-msr";  // A Retinex method, or "none".
  std::vector<ObjectTemplate> templates;
  TemplateSearchOptions search;
  ScreeningOptions screening;
  bool min_share_chosen = true;  // By training, which may choose it again; or else by the user.
  std::optional<Mlp> fit;        // See box_fit.h. Without it a match keeps its own box and score.
  std::vector<FeatureGroup> features = {FeatureGroup::kPaper, FeatureGroup::kGlcm,
                                        FeatureGroup::kGrain, FeatureGroup::kColour,
                                        FeatureGroup::kShape, FeatureGroup::kEdges};
  bool enhanced_features = false;  // Whether they are read after the enhancer, or before it.
  Mlp classifier;                  // Its outputs are the classes, and then coal.
  float score_threshold = 0.5F;
  std::map<std::string, std::string> provenance;
};

// Whether the file begins as a template model does, whatever it is called.
bool IsTemplateModel(const std::filesystem::path& path);

// Throws Error if the model is incomplete or its parts do not agree.
std::string EncodeTemplateModel(const TemplateModel& model);

// Throws Error for a file that is damaged, foreign or from a later release.
TemplateModel ReadTemplateModel(const std::filesystem::path& path);

}  // namespace beltwatch
