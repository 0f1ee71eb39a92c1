#include "beltwatch/core/camera_settings.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"

namespace beltwatch {
namespace {

constexpr int kFormatVersion = 1;
constexpr size_t kMaxFileBytes = 1 << 20;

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

std::string ReadText(std::string_view key, const toml::node& node) {
  if (!node.is_string()) throw Error("{} must be text in quotes", key);
  return node.value_or(std::string());
}

double ReadQuantity(const Quantity& quantity, const toml::node& node) {
  if (!node.is_number()) throw Error("{} must be a number", quantity.key);
  const double value = node.value_or(0.0);
  if (!(value >= quantity.least && value <= quantity.most)) {
    throw Error("{} is {}; it must be from {} to {}", quantity.key, value, quantity.least,
                quantity.most);
  }
  return value;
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
  if (quantity != kQuantities.end()) {
    settings.*quantity->field = ReadQuantity(*quantity, node);
  } else if (key == "belt_corners") {
    settings.belt_corners = ReadCorners(node);
  } else if (key == "name") {
    settings.name = ReadText(key, node);
  } else if (key == "source") {
    settings.source = ReadText(key, node);
  } else if (key == "enhance") {
    settings.enhance = ReadText(key, node);
  } else if (key == "format") {
    if (node.value<int>() != kFormatVersion) {
      throw Error("this release reads camera files with format = {} only", kFormatVersion);
    }
  } else if (key == "camera") {
    throw Error("a camera file holds one camera's settings with no [camera] heading");
  } else {
    throw Error(
        "unknown setting {:?}; the settings are name, source, belt_corners, belt_width_mm, "
        "belt_length_mm, belt_speed_m_per_s and enhance",
        key);
  }
}

}  // namespace

CameraSettings ReadCameraFile(const std::filesystem::path& path) {
  toml::table table;
  try {
    table = toml::parse(ReadFile(path, kMaxFileBytes));
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: not valid UTF-8 TOML: {}", path.string(), error.source().begin.line,
                error.description());
  }
  CameraSettings settings;
  for (const auto& [key, node] : table) {
    try {
      ReadSetting(key.str(), node, settings);
    } catch (const Error& error) {
      throw Error("{}:{}: {}", path.string(), key.source().begin.line, error.what());
    }
  }
  return settings;
}

std::string CameraFileText(const CameraSettings& settings) {
  toml::table names;
  if (!settings.name.empty()) names.insert("name", settings.name);
  if (!settings.source.empty()) names.insert("source", settings.source);
  if (!settings.enhance.empty()) names.insert("enhance", settings.enhance);
  std::ostringstream text;
  text << "format = " << kFormatVersion << '\n';
  if (!names.empty()) text << names << '\n';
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
  return text.str();
}

}  // namespace beltwatch
