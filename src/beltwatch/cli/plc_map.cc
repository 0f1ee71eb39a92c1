#include <nlohmann/json.hpp>

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/output.h"
#include "beltwatch/core/text.h"
#include "beltwatch/service/site_settings.h"

namespace beltwatch {
namespace {

struct PlcMapArguments {
  std::filesystem::path site;
  bool json = false;
};

void PrintMap(const PlcMapArguments& arguments) {
  const SiteSettings site = ReadSiteFile(arguments.site);
  const std::vector<std::string> names = site.NamesBySlot();
  if (!site.modbus)
    PrintNote(arguments.site.string() + ": has no [modbus] table, so Modbus is off");
  if (!arguments.json) {
    const std::string csv = RegisterMapCsv(names);
    for (const std::string_view line : Fields(csv, "\r\n")) PrintLine(line);
    return;
  }
  for (const PlcPoint& point : RegisterMap(names)) {
    PrintJson({{"table", ModbusTableName(point.table)},
               {"address", point.address},
               {"width", point.width},
               {"camera", point.camera.empty() ? Json() : Json(point.camera)},
               {"name", point.name},
               {"meaning", point.meaning}});
  }
}

}  // namespace

void AddPlcMapCommand(CLI::App& app) {
  auto arguments = std::make_shared<PlcMapArguments>();
  CLI::App* command = AddCommand(app, "plc-map", "Print a site's Modbus register map as CSV",
                                 "beltwatch plc-map site.toml > map.csv", arguments->json);
  command->add_option("SITE", arguments->site, "The site file")->required();
  command->callback([arguments] { PrintMap(*arguments); });
}

}  // namespace beltwatch
