#include "beltwatch/cli/commands.h"

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/simulate/options.h"

namespace beltwatch {

CLI::App* AddCommand(CLI::App& parent, const std::string& name, const std::string& purpose,
                     const std::string& example, bool& json) {
  CLI::App* command = parent.add_subcommand(name, purpose);
  command->footer("Example:\n  " + example);
  command->add_flag("--json", json, "Print JSON Lines and nothing else");
  return command;
}

void AddReportOption(CLI::App& command, std::optional<std::filesystem::path>& report,
                     const std::string& help) {
  command.add_option("--report", report, help)->check([](const std::string& name) {
    const std::string extension = Lowercase(std::filesystem::path(name).extension());
    return extension == ".html" || extension == ".htm" ? "" : name + " must end in .html";
  });
}

CLI::Option* AddSizeOption(CLI::App& command, const std::string& name,
                           std::optional<cv::Size>& size, const std::string& help) {
  const auto parse = [name, &size](const std::string& text) {
    try {
      size = ParseFrameSize(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name("WxH");
}

CLI::Validator Between(double least, double most) {
  const auto check = [=](const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    const bool valid = !text.empty() && *end == '\0' && value >= least && value <= most;
    return valid ? std::string()
                 : fmt::format("{} is not a number from {} to {}", text, least, most);
  };
  return {check, fmt::format("{} to {}", least, most)};
}

}  // namespace beltwatch
