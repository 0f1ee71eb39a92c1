#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/dataset.h"

namespace beltwatch {

void AddDatasetConvertCommand(CLI::App& dataset) {
  auto arguments = std::make_shared<DatasetCopyArguments>();
  CLI::App* command =
      AddCommand(dataset, "convert", "Copy a dataset with its labels in another format",
                 "beltwatch dataset convert VOCdevkit stones --to yolo", arguments->json);
  AddCopyOptions(*command, *arguments);
  command->callback([arguments] { WriteCopy(LoadForCopy(*arguments), *arguments); });
}

}  // namespace beltwatch
