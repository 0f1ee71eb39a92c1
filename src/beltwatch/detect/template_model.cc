#include "beltwatch/detect/template_model.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "beltwatch/core/checksum.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/core/text.h"
#include "beltwatch/detect/box_fit.h"
#include "beltwatch/enhance/retinex.h"

namespace beltwatch {
namespace {

// Floats are written with the digits that a float needs.
using Document = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                      std::uint64_t, float>;

constexpr std::string_view kMagic = "beltwatch-templates ";
constexpr size_t kMaxBytes = size_t{128} << 20;
constexpr int kMaxDepth = 8;
constexpr int kMaxInputSide = 2048;  // Sums over a view must fit in 32 bits.

void Require(bool holds, std::string_view rule) {
  if (!holds) throw Error("{}", rule);
}

bool Within(float value, float least, float most) { return value >= least && value <= most; }

template <typename Enum, size_t N>
Enum Named(const std::array<std::string_view, N>& names, const Document& name) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw Error("unknown name {:?}", name.get<std::string>());
  return static_cast<Enum>(found - names.begin());
}

// Converting a number out of range would be undefined.
int Whole(const Document& number) {
  Require(number.is_number_unsigned() && number <= 1'000'000, "a count is out of range");
  return number.get<int>();
}

void CheckMlp(const Mlp& mlp, int inputs, size_t outputs) {
  Require(mlp.inputs() == inputs && mlp.scale.size() == mlp.mean.size() && mlp.hidden >= 1 &&
              mlp.hidden <= 1024 && std::cmp_equal(mlp.outputs, outputs) &&
              mlp.weights.size() == mlp.WeightCount(),
          "an MLP does not fit its features or classes");
  for (const std::vector<float>* values : {&mlp.mean, &mlp.scale, &mlp.weights}) {
    Require(std::ranges::all_of(*values, [](float x) { return Within(x, -1e6, 1e6); }),
            "an MLP has a weight out of range");
  }
}

void Check(const TemplateModel& model) {
  const InputShape& input = model.input;
  Require(!model.classes.empty(), "it has no class");
  Require(input.multiple >= 1 && std::min(input.width, input.height) >= input.multiple &&
              std::max(input.width, input.height) <= kMaxInputSide,
          "its input size is out of range");
  Require(model.enhancer == "none" || RetinexNamed(model.enhancer), "its enhancer is unknown");
  Require(!model.templates.empty() && model.templates.size() <= kMaxTemplates,
          fmt::format("it must have from 1 to {} templates", kMaxTemplates));
  for (const ObjectTemplate& one : model.templates) {
    Require(
        one.object.area() >= 1 && Intersection(one.object, Box::Of(one.grey.size())) == one.object,
        "a template's object is not inside it");
    Require(Within(one.min_score, 0, 1), "a template's threshold is out of range");
  }
  Require(model.search.matches_each >= 1 && model.search.matches_each <= 100 &&
              model.search.finest_level <= 8,
          "its search is out of range");
  Require(Within(model.screening.min_share, 0, 1) && Within(model.screening.min_size_mm, 0, 1e5) &&
              Within(model.score_threshold, 0, 1),
          "a threshold is out of range");
  Require(!model.features.empty(), "it has no features");
  CheckMlp(model.classifier, FeatureCount(model.features), model.classes.size() + 1);
  if (model.fit) CheckMlp(*model.fit, BoxLayouts::kFeatures, 2);
  const TemplateSearch usable(model.templates, model.search);
}

Document Written(const Mlp& mlp) {
  return {{"hidden", mlp.hidden},
          {"outputs", mlp.outputs},
          {"activation", kMlpActivationNames[static_cast<size_t>(mlp.activation)]},
          {"mean", mlp.mean},
          {"scale", mlp.scale},
          {"weights", mlp.weights}};
}

Mlp ParseMlp(const Document& json) {
  return {Whole(json.at("hidden")),
          Whole(json.at("outputs")),
          Named<MlpActivation>(kMlpActivationNames, json.at("activation")),
          json.at("mean").get<std::vector<float>>(),
          json.at("scale").get<std::vector<float>>(),
          json.at("weights").get<std::vector<float>>()};
}

Document Written(const ObjectTemplate& one) {
  return {{"width", one.grey.cols},
          {"pixels", std::vector<int>(one.grey.begin(), one.grey.end())},
          {"object", {one.object.x1, one.object.y1, one.object.x2, one.object.y2}},
          {"levels", one.levels},
          {"min_score", one.min_score},
          {"by_hand", one.by_hand}};
}

ObjectTemplate ParseTemplate(const Document& json) {
  const Document& pixels = json.at("pixels");
  const int width = Whole(json.at("width"));
  Require(width > 0 && pixels.size() % width == 0, "a template is not a rectangle");
  cv::Mat1b grey(static_cast<int>(pixels.size() / width), width);
  std::transform(pixels.begin(), pixels.end(), grey.begin(),
                 [](const Document& pixel) { return cv::saturate_cast<uchar>(Whole(pixel)); });
  const auto [x1, y1, x2, y2] = json.at("object").get<std::array<float, 4>>();
  return {grey,
          {x1, y1, x2, y2},
          Whole(json.at("levels")),
          json.at("min_score").get<float>(),
          json.at("by_hand").get<bool>()};
}

TemplateModel Parse(std::string_view body) {
  const Document json = Document::parse(body, [](int depth, Document::parse_event_t, Document&) {
    Require(depth <= kMaxDepth, "it is nested too deeply");
    return true;
  });
  TemplateModel model;
  json.at("classes").get_to(model.classes);
  const Document& input = json.at("input");
  model.input = {Whole(input.at("width")), Whole(input.at("height")),
                 input.at("keep_aspect").get<bool>(), Whole(input.at("multiple"))};
  json.at("enhancer").get_to(model.enhancer);
  for (const Document& one : json.at("templates")) model.templates.push_back(ParseTemplate(one));
  model.search = {Whole(json.at("matches_each")), Whole(json.at("finest_level"))};
  model.screening = {Named<FrameDifference>(kFrameDifferenceNames, json.at("difference")),
                     json.at("min_share").get<float>(), json.at("min_size_mm").get<float>()};
  json.at("min_share_chosen").get_to(model.min_share_chosen);
  if (!json.at("fit").is_null()) model.fit = ParseMlp(json.at("fit"));
  model.features.clear();
  for (const Document& name : json.at("features")) {
    model.features.push_back(Named<FeatureGroup>(kFeatureGroupNames, name));
  }
  json.at("enhanced_features").get_to(model.enhanced_features);
  model.classifier = ParseMlp(json.at("classifier"));
  json.at("score_threshold").get_to(model.score_threshold);
  json.at("provenance").get_to(model.provenance);
  Check(model);
  return model;
}

}  // namespace

bool IsTemplateModel(const std::filesystem::path& path) {
  std::error_code code;
  std::string start(kMagic.size(), ' ');
  return std::filesystem::is_regular_file(path, code) &&
         std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) &&
         start == kMagic;
}

std::string EncodeTemplateModel(const TemplateModel& model) {
  Check(model);
  Document json = {
      {"classes", model.classes},
      {"input",
       {{"width", model.input.width},
        {"height", model.input.height},
        {"keep_aspect", model.input.keep_aspect},
        {"multiple", model.input.multiple}}},
      {"enhancer", model.enhancer},
      {"matches_each", model.search.matches_each},
      {"finest_level", model.search.finest_level},
      {"difference", kFrameDifferenceNames[static_cast<size_t>(model.screening.difference)]},
      {"min_share", model.screening.min_share},
      {"min_share_chosen", model.min_share_chosen},
      {"min_size_mm", model.screening.min_size_mm},
      {"fit", model.fit ? Written(*model.fit) : Document()},
      {"enhanced_features", model.enhanced_features},
      {"classifier", Written(model.classifier)},
      {"score_threshold", model.score_threshold},
      {"provenance", model.provenance}};
  for (const ObjectTemplate& one : model.templates) json["templates"].push_back(Written(one));
  for (const FeatureGroup group : model.features) {
    json["features"].push_back(kFeatureGroupNames[static_cast<size_t>(group)]);
  }
  const std::string body = json.dump(-1, ' ', false, Document::error_handler_t::replace);
  Require(body.size() < kMaxBytes - 100, "its templates are too large to keep");
  return fmt::format("{}{} {}\n{}\n", kMagic, kTemplateModelFormat, Checksum(body), body);
}

TemplateModel ReadTemplateModel(const std::filesystem::path& path) {
  const std::string bytes = ReadFile(path, kMaxBytes);
  const std::vector<TextLine> lines = TextLines(bytes);
  try {
    Require(bytes.starts_with(kMagic), "is not a template model; `train templates` makes one");
    const std::vector<std::string_view> head = Fields(lines[0].text, " ");
    const double format = head.size() > 1 ? ParseNumber(head[1]).value_or(0) : 0;
    if (format > kTemplateModelFormat) {
      throw Error("has template format {}, from a later release; this one reads format {}", format,
                  kTemplateModelFormat);
    }
    Require(format == kTemplateModelFormat && head.size() == 3 && lines.size() == 2 &&
                head[2] == Checksum(lines[1].text),
            "is damaged or cut short: its checksum is wrong");
    return Parse(lines[1].text);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  } catch (const Document::exception& error) {
    throw Error("{}: is not a valid template model: {:.200}", path.string(), error.what());
  }
}

}  // namespace beltwatch
