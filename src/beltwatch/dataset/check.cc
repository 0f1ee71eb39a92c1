#include "beltwatch/dataset/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "beltwatch/dataset/duplicates.h"

namespace beltwatch {
namespace {

std::vector<Leak> FindLeaks(const std::vector<Sample>& samples, Groups groups) {
  std::map<size_t, size_t> originals;  // By group, its first sample of the earliest split.
  std::vector<Leak> leaks;
  for (const Split split : kSplits) {
    for (size_t i = 0; i < samples.size(); ++i) {
      if (samples[i].split != split) continue;
      const size_t original = originals.emplace(groups.Find(i), i).first->second;
      if (samples[original].split != split) leaks.push_back({i, original});
    }
  }
  return leaks;
}

void AddTo(Tally& tally, const Sample& sample, size_t class_count) {
  tally.boxes.resize(class_count);
  ++tally.pictures;
  if (sample.labels.empty()) ++tally.backgrounds;
  for (const Label& label : sample.labels) ++tally.boxes.at(label.class_id);
}

}  // namespace

std::vector<Leak> CheckPictures(Dataset& dataset, const ProgressCallback& progress) {
  std::vector<Fingerprint> prints = TakeFingerprints(dataset.samples, progress);
  std::vector<Sample> sound;
  for (size_t i = 0; i < prints.size(); ++i) {
    if (prints[i].error.empty()) {
      sound.push_back(std::move(dataset.samples[i]));
    } else {
      dataset.problems.push_back({dataset.samples[i].picture, 0, prints[i].error + "; left out"});
    }
  }
  dataset.samples = std::move(sound);
  std::erase_if(prints, [](const Fingerprint& print) { return !print.error.empty(); });

  std::vector<Leak> leaks = FindLeaks(dataset.samples, FindNearDuplicates(prints));
  for (const Leak& leak : leaks) {
    const Sample& sample = dataset.samples[leak.sample];
    const Sample& original = dataset.samples[leak.original];
    dataset.problems.push_back(
        {sample.picture, 0,
         fmt::format(
             "is in {} but a near-duplicate of {} in {}; remove one, or run `dataset split`",
             SplitName(sample.split), original.picture.string(), SplitName(original.split))});
  }
  return leaks;
}

std::string Verdict(const std::vector<Problem>& problems) {
  if (problems.empty()) return "No problems.";
  const size_t repaired = std::ranges::count(problems, true, &Problem::repaired);
  return fmt::format("{}: {} repaired, {} not.", Counted(problems.size(), "problem"), repaired,
                     problems.size() - repaired);
}

DatasetCounts Count(const Dataset& dataset) {
  DatasetCounts counts{{.boxes = std::vector<size_t>(dataset.classes.size())}};
  std::map<Split, Tally> splits;
  for (const Sample& sample : dataset.samples) {
    AddTo(counts.all, sample, dataset.classes.size());
    AddTo(splits[sample.split], sample, dataset.classes.size());
  }
  counts.splits.assign(splits.begin(), splits.end());
  return counts;
}

std::vector<std::vector<std::string>> CountTable(const Dataset& dataset) {
  std::vector<std::vector<std::string>> rows = {{""}, {"pictures"}, {"backgrounds"}};
  for (const std::string& name : dataset.classes) rows.push_back({name + " boxes"});
  const auto add_column = [&](std::string_view heading, const Tally& tally) {
    rows[0].emplace_back(heading);
    rows[1].push_back(std::to_string(tally.pictures));
    rows[2].push_back(std::to_string(tally.backgrounds));
    for (size_t id = 0; id < tally.boxes.size(); ++id) {
      rows[3 + id].push_back(std::to_string(tally.boxes[id]));
    }
  };
  const DatasetCounts counts = Count(dataset);
  for (const auto& [split, tally] : counts.splits) {
    if (split != Split::kNone) {
      add_column(SplitName(split), tally);
    } else if (counts.splits.size() > 1) {
      add_column("no split", tally);
    }
  }
  add_column("all", counts.all);
  return rows;
}

}  // namespace beltwatch
