#include "beltwatch/core/camera_settings.h"

#include <algorithm>
#include <sstream>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/core/settings_table.h"

namespace beltwatch {
namespace {

constexpr int kFormatVersion = 1;
constexpr int kLastPlcSlot = 63;
constexpr std::array<std::string_view, 3> kActionNames = {"log", "warn", "stop"};

struct Quantity {
  std::string_view key;
  std::optional<double> CameraSettings::* field;
  double least;
  double most;
};

constexpr std::array kQuantities = {
    Quantity{"belt_width_mm", &CameraSettings::belt_width_mm, 50, 10'000},
    Quantity{"belt_length_mm", &CameraSettings::belt_length_mm, 100, 200'000},
    Quantity{"belt_speed_m_per_s", &CameraSettings::belt_speed_m_per_s, 0.01, 20},
};

struct TextField {
  std::string_view key;
  std::string CameraSettings::* field;
};

constexpr std::array kTexts = {
    TextField{"name", &CameraSettings::name}, TextField{"source", &CameraSettings::source},
    TextField{"user", &CameraSettings::user}, TextField{"password", &CameraSettings::password},
    TextField{"enhance", &CameraSettings::enhance}};

AlarmAction ReadAction(std::string_view key, const toml::node& node) {
  const std::string name = TextSetting(key, node);
  const auto* found = std::ranges::find(kActionNames, Lowercase(name));
  if (found == kActionNames.end())
    throw Error("{} is {:?}; it must be log, warn or stop", key, name);
  return static_cast<AlarmAction>(found - kActionNames.begin());
}

ClassRule ReadRule(std::string_view class_name, const toml::node& node) {
  if (node.is_string()) return {ReadAction(class_name, node)};
  ClassRule rule;
  ForEachSetting(TableSetting(fmt::format("rules.{}", class_name), node),
                 [&](std::string_view key, const toml::node& value) {
                   if (key == "action") {
                     rule.action = ReadAction(key, value);
                   } else if (key == "min_size_mm") {
                     rule.min_size_mm = NumberSetting(key, value, 0, 10'000);
                   } else {
                     throw Error("unknown setting {:?}; a rule has action and min_size_mm", key);
                   }
                 });
  return rule;
}

// A line of TOML, with the key and the value quoted as they need.
template <typename Value>
std::string Line(std::string_view key, const Value& value) {
  const toml::table table{{key, value}};
  std::ostringstream line;
  line << toml::toml_formatter(table, toml::format_flags::allow_unicode_strings) << '\n';
  return line.str();
}

BeltCorners ReadCorners(const toml::node& node) {
  const auto is_point = [](const toml::node& item) {
    const toml::array* pair = item.as_array();
    return pair != nullptr && pair->size() == 2 && (*pair)[0].is_number() && (*pair)[1].is_number();
  };
  const toml::array* list = node.as_array();
  if (list == nullptr || list->size() != 4 || !std::all_of(list->begin(), list->end(), is_point)) {
    throw Error("belt_corners must be four [x, y] pairs of numbers");
  }
  BeltCorners corners;
  const toml::node_view<const toml::node> view(node);
  for (size_t i = 0; i < 4; ++i) corners[i] = {view[i][0].value_or(0.0), view[i][1].value_or(0.0)};
  CheckBeltCorners(corners);
  return corners;
}

void ReadSetting(std::string_view key, const toml::node& node, CameraSettings& settings) {
  const auto* quantity = std::ranges::find(kQuantities, key, &Quantity::key);
  const auto* text = std::ranges::find(kTexts, key, &TextField::key);
  if (quantity != kQuantities.end()) {
    settings.*quantity->field = NumberSetting(key, node, quantity->least, quantity->most);
  } else if (text != kTexts.end()) {
    settings.*text->field = TextSetting(key, node);
  } else if (key == "belt_corners") {
    settings.belt_corners = ReadCorners(node);
  } else if (key == "rules") {
    ForEachSetting(TableSetting(key, node), [&](std::string_view name, const toml::node& rule) {
      settings.rules[std::string(name)] = ReadRule(name, rule);
    });
  } else if (key == "default_action") {
    settings.default_action = ReadAction(key, node);
  } else if (key == "wedged_action") {
    settings.wedged_action = ReadAction(key, node);
  } else if (key == "plc_slot") {
    settings.plc_slot = WholeSetting(key, node, 0, kLastPlcSlot);
  } else if (key == "format") {
    if (node.value<int>() != kFormatVersion) {
      throw Error("this release reads camera files with format = {} only", kFormatVersion);
    }
  } else if (key == "camera") {
    throw Error("a camera file holds one camera's settings with no [camera] heading");
  } else {
    throw Error(
        "unknown setting {:?}; the settings are name, source, user, password, belt_corners, "
        "belt_width_mm, belt_length_mm, belt_speed_m_per_s, enhance, rules, default_action, "
        "wedged_action and plc_slot",
        key);
  }
}

}  // namespace

std::string_view AlarmActionName(AlarmAction action) {
  return kActionNames[static_cast<size_t>(action)];
}

CameraSettings ReadCameraTable(const toml::table& table) {
  CameraSettings settings;
  ForEachSetting(table, [&](std::string_view key, const toml::node& node) {
    ReadSetting(key, node, settings);
  });
  return settings;
}

CameraSettings ReadCameraFile(const std::filesystem::path& path) {
  CameraSettings settings = ReadCameraTable(ParseSettings(ReadFile(path, kMaxSettingsBytes), path));
  if (std::filesystem::path(settings.enhance).has_extension()) {
    settings.enhance = path.parent_path() / settings.enhance;
  }
  return settings;
}

std::string CameraFileText(const CameraSettings& settings) {
  return Line("format", kFormatVersion) + CameraKeysText(settings);
}

std::string CameraKeysText(const CameraSettings& settings) {
  std::ostringstream text;
  for (const auto& [key, field] : kTexts) {
    if (!(settings.*field).empty()) text << Line(key, settings.*field);
  }
  if (settings.belt_corners) {
    const auto& [a, b, c, d] = *settings.belt_corners;
    text << fmt::format("belt_corners = [[{}, {}], [{}, {}], [{}, {}], [{}, {}]]\n", a.x, a.y, b.x,
                        b.y, c.x, c.y, d.x, d.y);
  }
  for (const Quantity& quantity : kQuantities) {
    if (const auto& value = settings.*quantity.field) {
      text << fmt::format("{} = {}\n", quantity.key, *value);
    }
  }
  const CameraSettings plain;
  if (settings.default_action != plain.default_action) {
    text << Line("default_action", AlarmActionName(settings.default_action));
  }
  if (settings.wedged_action != plain.wedged_action) {
    text << Line("wedged_action", AlarmActionName(settings.wedged_action));
  }
  if (settings.plc_slot) text << Line("plc_slot", *settings.plc_slot);
  for (const auto& [name, rule] : settings.rules) {
    toml::table table;
    table.is_inline(true);
    if (rule.action) table.insert("action", AlarmActionName(*rule.action));
    if (rule.min_size_mm) table.insert("min_size_mm", *rule.min_size_mm);
    text << "rules." << Line(name, table);
  }
  return text.str();
}

}  // namespace beltwatch
