#include "beltwatch/cli/train_templates.h"

#include <nlohmann/json.hpp>
#include <set>

#include "beltwatch/cli/dataset_input.h"
#include "beltwatch/cli/scores_output.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/evaluate/report.h"
#include "beltwatch/train/train_templates.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

// Each option that is given changes the preset's or the old model's setting.
using Change = std::function<void(TemplateTrainOptions&)>;

struct TemplateArguments {
  fs::path data;
  fs::path out;
  std::optional<fs::path> from;
  std::string preset = "default";
  std::vector<fs::path> hand_cut;
  std::vector<Change> changes;
  bool json = false;
};

// Finds out now, and not after the training, whether the result can be kept.
void CheckOutput(const TemplateArguments& arguments) {
  const fs::path& out = arguments.out;
  RefuseOverwrite(arguments.data, out);
  if (arguments.from) RefuseOverwrite(*arguments.from, out);
  if (fs::is_regular_file(out) && fs::file_size(out) > 0 && !IsTemplateModel(out)) {
    throw Error("{}: exists and is not a template model; choose another output", out.string());
  }
  const PendingFile writable(out);
}

TemplateTrainOptions OptionsOf(const TemplateArguments& arguments) {
  TemplateTrainOptions options =
      arguments.preset == "paper" ? PaperPreset() : TemplateTrainOptions();
  if (arguments.from) {
    options = ContinueFrom(ReadTemplateModel(*arguments.from));
    options.start.provenance["from"] = arguments.from->filename();
  }
  options.hand_cut = arguments.hand_cut;
  for (const Change& change : arguments.changes) change(options);
  return options;
}

TrainingSet LoadSet(const fs::path& data, const std::vector<std::string>& known_classes) {
  Dataset dataset = LoadDataset(data);
  if (std::optional<SplitOptions> split = PrepareSplits(dataset)) {
    split->shares = {80, 20, 0};  // Pictures are likely to be few, so none is kept for a test.
    PrintNote(
        fmt::format("{}: no train and val split is given; splitting it 80/20", data.string()));
    SplitDataset(dataset, *split);
    TrainOnEveryClass(dataset);
  }
  TrainingSet set{known_classes};
  set.Add(std::move(dataset));
  return set;
}

void PrintSummary(const TemplateSummary& summary, const TemplateArguments& arguments) {
  const ClassifierScores& answers = summary.classification;
  if (arguments.json) {
    Json line = {{"model", arguments.out.string()},
                 {"templates", summary.model.templates.size()},
                 {"pictures", summary.pictures},
                 {"seconds", Rounded(summary.elapsed.count(), 1)},
                 {"classification",
                  {{"objects", answers.objects()},
                   {"accuracy", NumberOrNull(answers.accuracy(), 5)},
                   {"confusion", answers.counts}}}};
    line.update(ScoresJson(summary.scores));
    PrintJson(line);
    return;
  }
  PrintScoresTable(summary.scores);
  PrintLine(fmt::format("Given the labelled boxes of val ({}), the classifier's accuracy is {}",
                        Counted(answers.objects(), "object"), ScoreText(answers.accuracy())));
  PrintLine(fmt::format("Wrote {}: {} from {} in {:.0f} s", arguments.out.string(),
                        Counted(summary.model.templates.size(), "template"),
                        Counted(summary.pictures, "picture"), summary.elapsed.count()));
}

void Train(const TemplateArguments& arguments) {
  CheckOutput(arguments);
  const TemplateTrainOptions options = OptionsOf(arguments);
  TrainingSet set = LoadSet(arguments.data, options.start.classes);
  std::optional<Progress> progress(std::in_place);
  const TemplateSummary summary = TrainTemplates(
      std::move(set), arguments.data.string(), options,
      {.on_progress = [&](double done,
                          const std::string& status) { progress->Update(done, status); },
       .on_bad_picture = ReportFailure});
  progress.reset();
  WriteFile(arguments.out, EncodeTemplateModel(summary.model), Flush::kYes);
  PrintSummary(summary, arguments);
}

template <typename Enum, size_t N>
Enum Named(const std::array<std::string_view, N>& names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

template <size_t N>
CLI::Validator OneOf(const std::array<std::string_view, N>& names) {
  return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
}

void AddSettings(CLI::App& command, std::vector<Change>& changes) {
  const auto add = [&]<typename T>(const std::string& name, const std::string& help,
                                   const std::string& usual,
                                   void (*set)(TemplateTrainOptions&, T)) {
    const auto keep = [&changes, set](const T& value) {
      changes.emplace_back([=](TemplateTrainOptions& options) { set(options, value); });
    };
    return command.add_option_function<T>(name, keep, help)->default_str(usual);
  };
  // NOLINTBEGIN(performance-unnecessary-value-param): `add` takes the option's type from it.
  using O = TemplateTrainOptions;
  add(
      "--minutes", "Train for no longer than this; scoring follows", "",
      +[](O& o, double minutes) { o.minutes = minutes; })
      ->check(Between(0.001, 1e6));
  add(
      "--seed", "The same seed gives the same model, unless --minutes cuts it short", "0",
      +[](O& o, std::uint64_t seed) { o.seed = seed; })
      ->check(Between(0, 1e18));
  add(
      "--threads", "Cores to use", "all", +[](O& o, int threads) { o.threads = threads; })
      ->check(Between(1, 1024));

  command.option_defaults()->group("Matching and screening");
  add(
      "--enhance", "What comes before matching", "adaptive-msr",
      +[](O& o, std::string name) { o.start.enhancer = name; })
      ->check(CLI::IsMember({"none", "ssr", "msr", "msrcr", "adaptive-msr"}))
      ->excludes("--from");
  add(
      "--count", "How many templates to choose", "32",
      +[](O& o, int count) { o.templates = count; })
      ->check(Between(1, 128));
  add(
      "--levels", "The depth of every new template's pyramid", "by size",
      +[](O& o, int levels) { o.levels = levels; })
      ->check(Between(1, 8));
  add(
      "--difference", "The frame difference; `travel` also takes out the belt's travel", "plain",
      +[](O& o, std::string name) {
        o.start.screening.difference = Named<FrameDifference>(kFrameDifferenceNames, name);
      })
      ->check(OneOf(kFrameDifferenceNames));
  add(
      "--min-share", "The least changed area, as a share of the frame", "from the labels",
      +[](O& o, float share) {
        o.start.screening.min_share = share;
        o.start.min_share_chosen = false;
      })
      ->check(Between(0, 1));
  add(
      "--min-size-mm", "The same, as the side of a square, on cameras with a belt width", "0",
      +[](O& o, float size) { o.start.screening.min_size_mm = size; })
      ->check(Between(0, 1e4));

  command.option_defaults()->group("Classifier");
  add(
      "--features", "Groups of features, as paper,colour", "all",
      +[](O& o, std::vector<std::string> names) {
        o.start.features.clear();
        for (const std::string& name : std::set(names.begin(), names.end())) {
          o.start.features.push_back(Named<FeatureGroup>(kFeatureGroupNames, name));
        }
      })
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(OneOf(kFeatureGroupNames))
      ->excludes("--from");
  add(
      "--activation", "Of the hidden layer", "tanh",
      +[](O& o, std::string name) {
        o.classifier.activation = Named<MlpActivation>(kMlpActivationNames, name);
      })
      ->check(OneOf(kMlpActivationNames))
      ->excludes("--from");
  add(
      "--wolves", "The grey wolf search that starts the MLP", "improved",
      +[](O& o, std::string name) {
        o.classifier.wolves =
            name == "none" ? std::nullopt : std::optional(Named<WolfRule>(kWolfRuleNames, name));
      })
      ->check(CLI::IsMember({"none", "standard", "improved", "printed"}))
      ->excludes("--from");
  // NOLINTEND(performance-unnecessary-value-param)
}

}  // namespace

void AddTrainTemplatesCommand(CLI::App& train) {
  const auto arguments = std::make_shared<TemplateArguments>();
  CLI::App* command = AddCommand(
      train, "templates", "Make a template detector from a few labelled pictures of one camera",
      "beltwatch train templates stones/ --out site.templates", arguments->json);
  command->add_option("DATA", arguments->data, "A dataset in VOC, YOLO, COCO or LabelMe format")
      ->required();
  command->add_option("--out", arguments->out, "The model file to write")->required();
  command->add_option("--from", arguments->from, "Go on from this template model");
  command->add_option("--preset", arguments->preset, "`paper` has the paper's own settings")
      ->check(CLI::IsMember({"default", "paper"}))
      ->excludes("--from");
  command
      ->add_option("--template", arguments->hand_cut,
                   "Add an object cut by hand from a frame; may be repeated")
      ->allow_extra_args(false)
      ->default_str("");
  AddSettings(*command, arguments->changes);
  command->callback([arguments] { Train(*arguments); });
}

Json TemplateModelFacts(const fs::path& path) {
  const TemplateModel model = ReadTemplateModel(path);
  const Mlp& classifier = model.classifier;
  std::set<int> levels;
  for (const ObjectTemplate& one : model.templates) levels.insert(one.levels);
  Json features = Json::array();
  for (const FeatureGroup group : model.features) {
    features.push_back(kFeatureGroupNames[static_cast<size_t>(group)]);
  }
  return {{"model", path.string()},
          {"kind", "templates"},
          {"format", kTemplateModelFormat},
          {"classes", model.classes},
          {"input", {model.input.width, model.input.height}},
          {"enhance", model.enhancer},
          {"templates", model.templates.size()},
          {"cut_by_hand", std::ranges::count(model.templates, true, &ObjectTemplate::by_hand)},
          {"levels", levels},
          {"difference", kFrameDifferenceNames[static_cast<size_t>(model.screening.difference)]},
          {"min_share", Rounded(model.screening.min_share, 6)},
          {"min_size_mm", Rounded(model.screening.min_size_mm, 1)},
          {"fits_boxes", model.fit.has_value()},
          {"features", features},
          {"mlp", {classifier.inputs(), classifier.hidden, classifier.outputs}},
          {"activation", kMlpActivationNames[static_cast<size_t>(classifier.activation)]},
          {"score_threshold", Rounded(model.score_threshold, 4)},
          {"provenance", model.provenance}};
}

}  // namespace beltwatch
