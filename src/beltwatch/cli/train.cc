#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "beltwatch/cli/augment_options.h"
#include "beltwatch/cli/dataset_input.h"
#include "beltwatch/cli/scores_output.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/train/starting_model.h"
#include "beltwatch/train/train_detector.h"

namespace beltwatch {
namespace {

struct Arguments {
  std::vector<std::filesystem::path> data;
  std::vector<int> repeats;
  std::filesystem::path out;
  StartOptions start;
  TrainOptions train;
  bool json = false;
};

void Train(Arguments arguments) {
  TrainingSet set;
  for (size_t i = 0; i < arguments.data.size(); ++i) {
    Dataset dataset = LoadDataset(arguments.data[i]);
    CompleteSplits(dataset);
    set.Add(std::move(dataset), arguments.repeats.empty() ? 1 : arguments.repeats[i]);
  }
  arguments.train.checkpoint = arguments.out.string() + ".checkpoint";
  TrainListener listener;
  listener.on_note = PrintNote;
  listener.on_point = [](const HistoryPoint& point) {
    PrintLine(fmt::format("epoch {:6.1f}  box {:.3f} obj {:.3f} cls {:.3f} AP50 {:.3f} {:.3f}",
                          point.epoch, point.losses.box, point.losses.objectness,
                          point.losses.classes, point.ap50.value_or(0), point.ap50_95.value_or(0)));
  };
  DetectorModel start = StartingModel(set, arguments.start);
  const TrainSummary summary =
      TrainDetector(std::move(start), std::move(set), arguments.train, listener);
  WriteModel(arguments.out, summary.model);
  PrintScoresTable(summary.scores);
  PrintLine(fmt::format("{} pictures/s float {} int8 {}", summary.pictures_per_s.value_or(0),
                        summary.float_ap50.value_or(0), summary.int8_ap50.value_or(0)));
}

}  // namespace

void AddTrainCommand(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* command = AddCommand(*app.add_subcommand("train"), "detector", "", "", arguments->json);
  Schedule& schedule = arguments->train.schedule;
  command->add_option("DATA", arguments->data);
  command->add_option("--repeat", arguments->repeats)->delimiter(',');
  command->add_option("--out", arguments->out);
  command->add_option("--minutes", schedule.minutes);
  command->add_option("--epochs", schedule.epochs);
  command->add_option("--batch", schedule.batch_size);
  command->add_option("--window", schedule.window);
  command->add_option("--learning-rate", schedule.learning_rate);
  command->add_option("--drop-block", schedule.drop_block);
  command->add_option("--seed", arguments->train.seed);
  command->add_option("--threads", arguments->train.threads);
  command->add_option("--cache-mb", arguments->train.cache_mb);
  command->add_option("--width", arguments->start.width);
  command->add_option("--depth", arguments->start.depth);
  command->add_option("--fit-anchors", arguments->start.fit_anchors);
  AddAugmentOptions(*command, schedule.augment);
  command->callback([arguments] { Train(*arguments); });
}

}  // namespace beltwatch
