#include <algorithm>
#include <nlohmann/json.hpp>

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/dataset.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/dataset/check.h"
#include "beltwatch/dataset/reader.h"

namespace beltwatch {
namespace {

struct Arguments {
  std::filesystem::path path;
  bool json = false;
};

void Check(const Arguments& arguments) {
  Dataset dataset = ReadDataset(arguments.path);
  std::vector<Leak> leaks;
  {
    Progress progress;
    leaks = CheckPictures(dataset, [&](double done) { progress.Update(done, "reading pictures"); });
  }
  // What needs a person comes last, where it stays on the screen.
  std::ranges::stable_sort(dataset.problems, std::greater(), &Problem::repaired);
  if (arguments.json) {
    PrintJson(DatasetJson(dataset));
  } else {
    for (const Problem& problem : dataset.problems) PrintLine(Describe(problem));
    PrintCounts(dataset);
    PrintLine(Verdict(dataset.problems));
  }
  const auto unrepaired = std::ranges::find(dataset.problems, false, &Problem::repaired);
  if (unrepaired != dataset.problems.end()) {
    const auto more = dataset.problems.end() - unrepaired - 1;
    ReportFailure(Describe(*unrepaired) + (more > 0 ? fmt::format(" (and {} more)", more) : ""));
  } else if (dataset.samples.empty()) {
    ReportFailure(arguments.path.string() + ": no picture can be used");
  }
}

}  // namespace

void AddDatasetCheckCommand(CLI::App& dataset) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App* command =
      AddCommand(dataset, "check", "Count a dataset's boxes and list what is wrong with it",
                 "beltwatch dataset check VOCdevkit", arguments->json);
  command->add_option("PATH", arguments->path, "A dataset's folder, data.yaml or COCO file")
      ->required();
  command->callback([arguments] { Check(*arguments); });
}

}  // namespace beltwatch
