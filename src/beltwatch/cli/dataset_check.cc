#include <algorithm>
#include <nlohmann/json.hpp>

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/dataset.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/dataset/check_report.h"
#include "beltwatch/dataset/reader.h"

namespace beltwatch {
namespace {

struct Arguments {
  std::filesystem::path path;
  std::optional<std::filesystem::path> report;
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
  if (arguments.report) {
    WriteFile(*arguments.report, CheckReport(arguments.path.string(), dataset, leaks));
  }
  if (!dataset.samples.empty())
    std::erase_if(dataset.problems, [](const Problem& p) { return p.repaired; });
  if (!dataset.problems.empty()) ReportFailure(DescribeFirst(dataset.problems));
}

}  // namespace

void AddDatasetCheckCommand(CLI::App& dataset) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App* command =
      AddCommand(dataset, "check", "Count a dataset's boxes and list what is wrong with it",
                 "beltwatch dataset check VOCdevkit --report check.html", arguments->json);
  command->add_option("PATH", arguments->path, "A dataset's folder, data.yaml or COCO file")
      ->required();
  AddReportOption(*command, arguments->report, "Write an HTML page of sample boxes and plots");
  command->callback([arguments] { Check(*arguments); });
}

}  // namespace beltwatch
