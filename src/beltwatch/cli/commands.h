#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <opencv2/core/types.hpp>
#include <optional>

namespace beltwatch {

// Each adds one command, whose callback does the work. A callback fails by throwing Error, or by
// calling ReportFailure and going on; it throws CLI::ValidationError for wrong usage.
void AddDetectCommand(CLI::App& app);
void AddMatchCommand(CLI::App& app);
void AddWatchCommand(CLI::App& app);
void AddServeCommand(CLI::App& app);
void AddAccountCommand(CLI::App& app);
void AddEnhanceCommand(CLI::App& app);
void AddTrainCommand(CLI::App& app);
void AddTrainEnhancerCommand(CLI::App& train);
void AddEvalCommand(CLI::App& app);
void AddCalibrateCommand(CLI::App& app);
void AddDatasetCommand(CLI::App& app);
void AddModelCommand(CLI::App& app);
void AddSimulateCommand(CLI::App& app);
void AddEventsCommand(CLI::App& app);
void AddPlcMapCommand(CLI::App& app);
void AddBenchCommand(CLI::App& app);

// Adds a command with the example for its --help and the --json flag.
CLI::App* AddCommand(CLI::App& parent, const std::string& name, const std::string& purpose,
                     const std::string& example, bool& json);

// Adds --report. It must name an .html file, which no input is, so it cannot overwrite one.
void AddReportOption(CLI::App& command, std::optional<std::filesystem::path>& report,
                     const std::string& help);

// Adds an option whose value is WIDTHxHEIGHT.
CLI::Option* AddSizeOption(CLI::App& command, const std::string& name,
                           std::optional<cv::Size>& size, const std::string& help);

// Accepts a number from `least` to `most`. Unlike CLI::Range it refuses NaN.
CLI::Validator Between(double least, double most);

}  // namespace beltwatch
