#include "beltwatch/cli/dataset.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/dataset_input.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/dataset/check.h"
#include "beltwatch/dataset/folder_names.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

Json TallyJson(const Tally& tally, const std::vector<std::string>& classes) {
  Json boxes = Json::object();
  for (size_t id = 0; id < classes.size(); ++id) {
    if (tally.boxes[id] > 0) boxes[classes[id]] = tally.boxes[id];
  }
  return {{"images", tally.pictures}, {"backgrounds", tally.backgrounds}, {"boxes", boxes}};
}

}  // namespace

void AddDatasetCommand(CLI::App& app) {
  CLI::App* dataset =
      app.add_subcommand("dataset", "Check, convert, split and augment labelled pictures");
  dataset->footer("Example:\n  beltwatch dataset check VOCdevkit --report check.html");
  dataset->require_subcommand(1);
  AddDatasetCheckCommand(*dataset);
  AddDatasetConvertCommand(*dataset);
  AddDatasetSplitCommand(*dataset);
  AddDatasetAugmentCommand(*dataset);
  AddDatasetAnchorsCommand(*dataset);
}

void AddCopyOptions(CLI::App& command, DatasetCopyArguments& arguments) {
  command.add_option("IN", arguments.in, "A dataset's folder, data.yaml or COCO file")->required();
  command.add_option("OUT", arguments.out, "A new or empty folder")->required();
  const auto choose = [&arguments](const std::string& name) {
    arguments.format = name == "voc"    ? LabelFormat::kVoc
                       : name == "coco" ? LabelFormat::kCoco
                                        : LabelFormat::kYolo;
  };
  command.add_option_function<std::string>("--to", choose, "The label format to write")
      ->transform(CLI::IsMember({"yolo", "voc", "coco"}, CLI::ignore_case))
      ->default_str("yolo");
}

Dataset LoadForCopy(const DatasetCopyArguments& arguments) {
  RequireFreshFolder(arguments.out);
  std::error_code code;
  if (fs::is_directory(arguments.in, code) &&
      IsUnder(fs::weakly_canonical(fs::absolute(arguments.out), code),
              fs::canonical(arguments.in, code))) {
    throw Error("{}: is inside {} and would be read as part of it; choose a folder outside",
                arguments.out.string(), arguments.in.string());
  }
  return LoadDataset(arguments.in);
}

void WriteCopy(const Dataset& dataset, const DatasetCopyArguments& arguments) {
  WriteDataset(dataset, arguments.out, arguments.format);
  PrintCopy(dataset, arguments);
}

void PrintCopy(const Dataset& dataset, const DatasetCopyArguments& arguments) {
  size_t crowds = 0;
  for (const Sample& sample : dataset.samples) {
    crowds += std::ranges::count(sample.labels, true, &Label::crowd);
  }
  if (crowds > 0 && arguments.format == LabelFormat::kYolo) {
    PrintNote(fmt::format("YOLO has no mark for difficult or iscrowd; {} lost it",
                          Counted(crowds, "box")));
  }
  if (arguments.json) return PrintJson(DatasetJson(dataset));
  PrintCounts(dataset);
  PrintLine(fmt::format("Wrote {}", arguments.out.string()));
}

Json DatasetJson(const Dataset& dataset) {
  const DatasetCounts counts = Count(dataset);
  Json line = TallyJson(counts.all, dataset.classes);
  line["classes"] = dataset.classes;
  Json& splits = line["splits"] = Json::object();
  for (const auto& [split, tally] : counts.splits) {
    if (split != Split::kNone) splits[SplitName(split)] = TallyJson(tally, dataset.classes);
  }
  Json& problems = line["problems"] = Json::array();
  for (const Problem& problem : dataset.problems) {
    problems.push_back({{"file", problem.file.string()},
                        {"line", problem.line > 0 ? Json(problem.line) : Json()},
                        {"message", problem.message},
                        {"repaired", problem.repaired}});
  }
  return line;
}

void PrintCounts(const Dataset& dataset) {
  const std::vector<std::vector<std::string>> rows = CountTable(dataset);
  // The names come last, where their width on the screen moves no column.
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (size_t i = 1; i < row.size(); ++i) line += fmt::format("{:>9}", row[i]);
    PrintLine(row[0].empty() ? line : line + "  " + row[0]);
  }
}

}  // namespace beltwatch
