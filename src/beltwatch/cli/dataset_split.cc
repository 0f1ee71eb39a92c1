#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/dataset.h"
#include "beltwatch/cli/dataset_input.h"

namespace beltwatch {
namespace {

struct Arguments : DatasetCopyArguments {
  SplitOptions options;
};

void CopySplit(const Arguments& arguments) {
  Dataset dataset = LoadForCopy(arguments);
  SplitDataset(dataset, arguments.options);
  WriteCopy(dataset, arguments);
}

}  // namespace

void AddDatasetSplitCommand(CLI::App& dataset) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App* command = AddCommand(
      dataset, "split", "Copy a dataset into train, val and test, keeping recordings whole",
      "beltwatch dataset split labelled stones --shares 80/20/0", arguments->json);
  AddCopyOptions(*command, *arguments);
  const auto set_shares = [&options = arguments->options](const std::array<double, 3>& shares) {
    if (shares[0] == 0 || shares[1] == 0) {
      throw CLI::ValidationError("--shares", "train and val must be above 0");
    }
    options.shares = shares;
  };
  command
      ->add_option_function<std::array<double, 3>>("--shares", set_shares, "Of train, val and test")
      ->delimiter('/')
      ->check(Between(0, 100))
      ->option_text("TRAIN/VAL/TEST [60/20/20]");
  command->add_option("--seed", arguments->options.seed, "Another seed gives another split");
  command->callback([arguments] { CopySplit(*arguments); });
}

}  // namespace beltwatch
