#include "beltwatch/cli/commands.h"

#include <fmt/format.h>

namespace beltwatch {

CLI::App* AddCommand(CLI::App& parent, const std::string& name, const std::string& purpose,
                     const std::string& example, bool& json) {
  CLI::App* command = parent.add_subcommand(name, purpose);
  command->footer("Example:\n  " + example);
  command->add_flag("--json", json, "Print JSON Lines and nothing else");
  return command;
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
