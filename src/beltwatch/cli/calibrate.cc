#include <nlohmann/json.hpp>

#include "beltwatch/cli/detector_input.h"
#include "beltwatch/cli/events_output.h"
#include "beltwatch/cli/footage.h"
#include "beltwatch/core/files.h"
#include "beltwatch/core/parallel.h"
#include "beltwatch/detect/template_model.h"
#include "beltwatch/evaluate/calibration.h"
#include "beltwatch/media/url.h"
#include "beltwatch/model/model.h"

namespace beltwatch {
namespace {

struct CalibrateArguments {
  std::vector<std::string> footage;
  DetectorArguments detector;
  std::filesystem::path out;
  double per_hour = 1;
  double fps = SourceOptions().folder_fps;
  bool json = false;
};

std::vector<TrackerTape> Record(const CalibrateArguments& arguments, const Detector& detector) {
  const std::optional<CameraSettings> given = arguments.detector.LoadCamera();
  const float least = std::min(kLeastThreshold, std::ranges::min(detector.thresholds()));
  std::vector<TrackerTape> tapes;
  for (const std::string& location : arguments.footage) {
    if (Interrupted()) break;
    Footage footage = OpenFootage(location, {.folder_fps = arguments.fps});
    const CameraSettings camera = given.value_or(footage.camera);
    TrackerTape& tape = tapes.emplace_back(camera, detector.classes(), least);
    Pipeline pipeline(detector, camera,
                      {.min_score = Tracker::kWeakShare * least, .threads = AvailableCores()});
    Progress progress;
    Analyse(std::move(footage.source), pipeline,
            [&](const std::string& /*origin*/, const Frame& frame, const FrameResult& result) {
              tape.Add(frame, result.tracks, result.detections);
              progress.Show(DurationText(tape.hours().running) + " of running belt");
            });
  }
  return tapes;
}

// If any of these is a real object, the new model has been taught to overlook its like.
void ListAlarms(const std::vector<TrackerTape>& tapes, const CalibrateArguments& arguments,
                const Detector& detector) {
  constexpr size_t kMostListed = 20;
  std::vector<std::pair<float, std::string>> lines;
  for (size_t i = 0; i < tapes.size(); ++i) {
    for (const Event& alarm : tapes[i].Alarms(detector.thresholds())) {
      lines.emplace_back(-alarm.score, fmt::format("  {} {} {}", HidePassword(arguments.footage[i]),
                                                   PassTimeText(alarm.confirmed_time),
                                                   EventCaption(alarm, detector.classes())));
    }
  }
  std::ranges::sort(lines);
  lines.resize(std::min(lines.size(), kMostListed));
  PrintNote("These were the surest of the alarms. Check that none is a real object:");
  for (const auto& [order, line] : lines) PrintNote(line);
}

void Calibrate(const CalibrateArguments& arguments) {
  arguments.detector.RefuseAsOutput(arguments.out);
  for (const std::string& location : arguments.footage) RefuseOverwrite(location, arguments.out);
  if (Lowercase(arguments.out.extension()) != ".onnx")
    throw CLI::ValidationError("--out must end in .onnx");
  if (IsTemplateModel(arguments.detector.model)) {
    throw Error("{}: is a template model, and only a network's thresholds can be calibrated",
                arguments.detector.model.string());
  }
  DetectorModel model = ReadModel(arguments.detector.model);
  const std::unique_ptr<Detector> detector = arguments.detector.LoadDetector();
  PendingFile out(arguments.out);

  const std::vector<TrackerTape> tapes = Record(arguments, *detector);
  BeltHours hours;
  for (const TrackerTape& tape : tapes) hours += tape.hours();
  const AlarmClasses alarms = [&](const std::vector<float>& thresholds) {
    std::vector<int> classes;
    for (const TrackerTape& tape : tapes) {
      for (const Event& alarm : tape.Alarms(thresholds)) classes.push_back(alarm.class_id);
    }
    return classes;
  };
  const std::vector<float>& present = detector->thresholds();
  const std::vector<float> chosen =
      ChooseThresholds(alarms, present, hours.running, arguments.per_hour);
  const std::vector<int> before = alarms(present);
  const std::vector<int> after = alarms(chosen);
  const Estimate rate = EstimateRate(std::ssize(after), hours.running_h());

  model.class_thresholds = chosen;
  model.provenance["calibration"] = fmt::format(
      "for {} false alarms an hour, on {} of running belt; before: {}", arguments.per_hour,
      DurationText(hours.running), ThresholdsText(model.classes, present));
  WriteModel(out.path(), model);
  out.Commit();

  Json json = {{"model", arguments.out.string()},
               {"running_s", Rounded(hours.running.count(), 3)},
               {"false_alarms_per_hour", EstimateJson(rate)}};
  TextRows rows = {{"class", "threshold before", "after", "false alarms before", "after"}};
  std::string raised;
  for (int id = 0; id < std::ssize(chosen); ++id) {
    const std::string& name = model.classes[id];
    const auto were = std::ranges::count(before, id);
    const auto are = std::ranges::count(after, id);
    json["classes"][name] = {{"threshold_before", Rounded(present[id], 4)},
                             {"threshold", Rounded(chosen[id], 4)},
                             {"false_alarms_before", were},
                             {"false_alarms", are}};
    rows.push_back({name, fmt::format("{:.2f}", present[id]), fmt::format("{:.2f}", chosen[id]),
                    std::to_string(were), std::to_string(are)});
    if (chosen[id] > present[id]) raised += (raised.empty() ? "" : " and ") + name;
  }
  json["less_sensitive"] = !raised.empty();
  arguments.json ? PrintJson(json) : PrintRows(rows);
  PrintNote(fmt::format(
      "Wrote {}: at most {:.2f} false alarms an hour, with {:.0f}% confidence, from {} of running "
      "belt",
      arguments.out.string(), rate.high.value(), 100 * kConfidence, DurationText(hours.running)));
  if (raised.empty()) return;
  PrintNote(
      fmt::format("Warning: the new model will miss more {}. Measure how much with `eval --passes` "
                  "before relying on it.",
                  raised));
  ListAlarms(tapes, arguments, *detector);
}

}  // namespace

void AddCalibrateCommand(CLI::App& app) {
  const auto arguments = std::make_shared<CalibrateArguments>();
  CLI::App* command =
      AddCommand(app, "calibrate", "Set a model's thresholds from a budget of false alarms",
                 "beltwatch calibrate shift.mp4 --camera belt.toml --per-hour 0.5 --out site.onnx",
                 arguments->json);
  command->add_option("FOOTAGE", arguments->footage, "Of the normal belt, with no objects")
      ->required()
      ->default_str("");
  command->add_option("--out", arguments->out, "The new model file")->required();
  command
      ->add_option("--per-hour", arguments->per_hour,
                   "False alarms for each hour that the belt runs")
      ->check(Between(0.001, 10000));
  arguments->detector.AddTo(*command);
  command->remove_option(command->get_option("--min-score"));
  command->add_option("--fps", arguments->fps, "The frame rate of a folder")
      ->check(Between(0.01, 1000));
  command->callback([arguments] { Calibrate(*arguments); });
}

}  // namespace beltwatch
