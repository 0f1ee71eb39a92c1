#include "beltwatch/http/serve.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/output.h"

namespace beltwatch {

void AddServeCommand(CLI::App& app) {
  struct Arguments {
    std::filesystem::path site;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* command = AddCommand(app, "serve", "Watch a site's cameras and raise its alarms",
                                 "beltwatch serve site.toml", arguments->json);
  command->add_option("SITE", arguments->site, "The site file")->required();
  command->callback([arguments] {
    Serve(arguments->site, [&](const ServiceAddresses& addresses) {
      if (arguments->json) {
        const std::optional<int>& port = addresses.modbus_port;
        PrintJson({{"url", addresses.url}, {"modbus_port", port ? Json(*port) : Json()}});
      } else {
        PrintLine(fmt::format("Serving; the site's state is at {}/api/v1/status", addresses.url));
      }
    });
  });
}

}  // namespace beltwatch
