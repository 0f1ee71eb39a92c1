#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>

#include "beltwatch/cli/output.h"
#include "beltwatch/dataset/writer.h"

namespace beltwatch {

// Each adds one subcommand of `dataset`.
void AddDatasetCheckCommand(CLI::App& dataset);
void AddDatasetConvertCommand(CLI::App& dataset);
void AddDatasetSplitCommand(CLI::App& dataset);
void AddDatasetAugmentCommand(CLI::App& dataset);
void AddDatasetAnchorsCommand(CLI::App& dataset);

// What the subcommands that write a new dataset share.
struct DatasetCopyArguments {
  std::filesystem::path in;
  std::filesystem::path out;
  LabelFormat format = LabelFormat::kYolo;
  bool json = false;
};

// Adds IN, OUT and --to.
void AddCopyOptions(CLI::App& command, DatasetCopyArguments& arguments);

// Loads IN. Throws Error first if OUT is taken, or is inside IN and would become part of it.
Dataset LoadForCopy(const DatasetCopyArguments& arguments);

// The first writes OUT, and both print what it holds.
void WriteCopy(const Dataset& dataset, const DatasetCopyArguments& arguments);
void PrintCopy(const Dataset& dataset, const DatasetCopyArguments& arguments);

// `images`, `backgrounds`, `boxes`, `classes`, `splits` and `problems`.
Json DatasetJson(const Dataset& dataset);
void PrintCounts(const Dataset& dataset);

}  // namespace beltwatch
