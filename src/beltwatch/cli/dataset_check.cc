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
  std::filesystem::path report;
  bool json = false;
};

void Check(const Arguments& arguments) {
  // No file of a dataset has this extension, so the report cannot replace one.
  const std::string extension = Lowercase(arguments.report.extension());
  if (!arguments.report.empty() && extension != ".html" && extension != ".htm") {
    throw CLI::ValidationError("--report", arguments.report.string() + " must end in .html");
  }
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
  if (!arguments.report.empty()) {
    WriteFile(arguments.report, CheckReport(arguments.path.string(), dataset, leaks));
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
  command->add_option("--report", arguments->report,
                      "Write an HTML page of sample boxes and plots");
  command->callback([arguments] { Check(*arguments); });
}

}  // namespace beltwatch
