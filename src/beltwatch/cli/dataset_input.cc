#include "beltwatch/cli/dataset_input.h"

#include <algorithm>

#include "beltwatch/cli/output.h"
#include "beltwatch/core/error.h"
#include "beltwatch/dataset/reader.h"

namespace beltwatch {

Dataset LoadDataset(const std::filesystem::path& path) {
  Dataset dataset = ReadDataset(path);
  std::vector<Problem>& problems = dataset.problems;
  std::ranges::stable_sort(problems, {}, &Problem::repaired);
  if (dataset.samples.empty()) throw Error("{}", DescribeFirst(problems));

  const size_t unrepaired = std::ranges::count(problems, false, &Problem::repaired);
  const size_t shown = std::clamp<size_t>(unrepaired, 4, 10);
  const std::string advice = fmt::format("`beltwatch dataset check {}`", path.string());
  for (size_t i = 0; i < std::min(problems.size(), shown); ++i) PrintNote(Describe(problems[i]));
  if (problems.size() > shown) {
    PrintNote(fmt::format("and {} more; {} lists them all", problems.size() - shown, advice));
  }
  if (unrepaired > 0) {
    ReportFailure(fmt::format("{}: {} could not be repaired, so pictures were left out; see {}",
                              path.string(), Counted(unrepaired, "problem"), advice));
  }
  return dataset;
}

void SplitDataset(Dataset& dataset, SplitOptions options) {
  Progress progress;
  options.progress = [&](double done) { progress.Update(done, "comparing pictures"); };
  const SplitSummary summary = AssignSplits(dataset, options);
  if (summary.parted_near_duplicates) {
    PrintNote(
        "nearly all pictures are near-duplicates, so val repeats train and will score too high");
  } else if (summary.cut_recordings && dataset.samples.size() > 1) {
    PrintNote("too few recordings to keep each whole; they were cut into runs of frames");
  }
}

}  // namespace beltwatch
