#include <opencv2/core/utility.hpp>

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/output.h"

namespace beltwatch {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

// CLI11 says only that a subcommand is required, whether it is absent or misspelt.
std::string UsageMessage(const CLI::App& app, const CLI::ParseError& error) {
  if (const auto chosen = app.get_subcommands(); !chosen.empty())
    return UsageMessage(*chosen[0], error);
  std::string names;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += (names.empty() ? "" : ", ") + command->get_name();
  }
  return names.empty() ? error.what() : app.get_name() + " takes one of these commands: " + names;
}

int Run(int argc, char** argv) {
  // Work is shared out a frame at a time, and OpenCV's own threads would only fight that.
  cv::setNumThreads(0);

  CLI::App app("Watches conveyor belts for stones, iron and wood.", "beltwatch");
  app.set_version_flag("--version", "beltwatch " BELTWATCH_VERSION);
  app.footer("Example:\n  beltwatch watch belt.mp4 --annotate seen.mp4");
  app.get_formatter()->enable_footer_formatting(false);
  app.option_defaults()->always_capture_default();
  app.require_subcommand(1);
  AddWatchCommand(app);
  AddDetectCommand(app);
  AddMatchCommand(app);
  AddServeCommand(app);
  AddAccountCommand(app);
  AddEnhanceCommand(app);
  AddTrainCommand(app);
  AddEvalCommand(app);
  AddCalibrateCommand(app);
  AddDatasetCommand(app);
  AddModelCommand(app);
  AddSimulateCommand(app);
  AddEventsCommand(app);
  AddPlcMapCommand(app);
  AddBenchCommand(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    ReportFailure(UsageMessage(app, error) + " (see --help)");
    return kWrongUsage;
  }
  return AnyFailure() ? kFailed : 0;
}

}  // namespace
}  // namespace beltwatch

int main(int argc, char** argv) {
  try {
    return beltwatch::Run(argc, argv);
  } catch (const std::exception& error) {
    beltwatch::ReportFailure(error.what());
    return beltwatch::kFailed;
  }
}
