#include "beltwatch/simulate/options.h"

#include <algorithm>
#include <ranges>

#include "beltwatch/core/error.h"
#include "beltwatch/core/text.h"

namespace beltwatch {
namespace {

constexpr double kMaxSeconds = 7 * 24 * 3600;

void Require(std::string_view field, double value, double least, double most) {
  if (!(value >= least && value <= most)) {
    throw Error("{} is {}; it must be from {} to {}", field, value, least, most);
  }
}

template <typename Number>
Number Parse(std::string_view field, std::string_view text) {
  if (const std::optional<Number> value = ParseNumber<Number>(text)) return *value;
  throw Error("{} is \"{}\"; it must be a {}number", field, text,
              std::is_integral_v<Number> ? "whole, unsigned " : "");
}

std::pair<std::string_view, std::string_view> Halves(std::string_view text,
                                                     std::string_view separators,
                                                     std::string_view form) {
  const size_t at = text.find_first_of(separators);
  if (at == std::string_view::npos) throw Error("\"{}\" is not of the form {}", text, form);
  return {text.substr(0, at), text.substr(at + 1)};
}

BeltStop ParseStop(std::string_view text, std::string_view separator, std::string_view form) {
  const auto [start, duration] = Halves(text, separator, form);
  return {Parse<double>("a stop's start", start), Parse<double>("a stop's duration", duration)};
}

void CheckStops(std::vector<BeltStop> stops) {
  for (const BeltStop& stop : stops) {
    Require("a stop's start", stop.start_s, 0, kMaxSeconds);
    Require("a stop's duration", stop.duration_s, 0, kMaxSeconds);
  }
  std::ranges::sort(stops, {}, &BeltStop::start_s);
  for (size_t i = 1; i < stops.size(); ++i) {
    if (stops[i].start_s < stops[i - 1].start_s + stops[i - 1].duration_s + 2 * kRampSeconds) {
      throw Error("the stops at {} s and {} s are too close; the belt needs {} s between them",
                  stops[i - 1].start_s, stops[i].start_s, 2 * kRampSeconds);
    }
  }
}

void Set(SimulatorOptions& options, std::string_view key, std::string_view value) {
  const auto number = [&] { return Parse<double>(key, value); };
  if (key == "seed") {
    options.seed = Parse<std::uint64_t>(key, value);
  } else if (key == "speed") {
    options.speed_m_per_s = number();
  } else if (key == "seconds") {
    options.seconds = number();
  } else if (key == "fps") {
    options.fps = number();
  } else if (key == "size") {
    options.size = ParseFrameSize(value);
  } else if (key == "spacing") {
    options.spacing_m = number();
  } else if (key == "load") {
    options.load = number();
  } else if (key == "light") {
    options.light = number();
  } else if (key == "loop") {
    options.loop_m = number();
  } else if (key == "stop") {
    options.stops.push_back(ParseStop(value, "+", "START+SECONDS"));
  } else if (key == "with") {
    for (const std::string_view name : Fields(value, "+")) AddNuisance(options, name);
  } else if (key == "objects") {
    if (value != "none") throw Error("objects is \"{}\"; it can only be none", value);
    options.objects.emplace();
  } else if (key == "wedge") {
    WedgeBolt(options, number());
  } else {
    throw Error(
        "unknown key \"{}\"; use seed, speed, seconds, fps, size, spacing, load, light, loop, "
        "stop, with, objects or wedge",
        key);
  }
}

}  // namespace

void CheckSimulatorOptions(const SimulatorOptions& options) {
  Require("the frame's width", options.size.width, 64, 4096);
  Require("the frame's height", options.size.height, 64, 4096);
  Require("the frame's aspect ratio", options.size.aspectRatio(), 0.25, 4);
  Require("fps", options.fps, 1, 240);
  Require("seconds", options.seconds, 0.001, kMaxSeconds);
  Require("speed", options.speed_m_per_s, -10, 10);
  Require("belt_width_mm", options.belt_width_mm, 800, 2400);
  Require("load", options.load.value_or(0), 0, 1);
  Require("light", options.light, 0, 16);
  Require("exposure_s", options.exposure_s, 0, 0.05);
  Require("spacing", options.spacing_m, 1, 1e9);
  Require("loop", options.loop_m, 6, 1e5);
  CheckStops(options.stops);
  if (options.pose) {
    Require("yaw_deg", options.pose->yaw_deg, -360, 360);
    Require("pitch_deg", options.pose->pitch_deg, 25, 90);
    Require("roll_deg", options.pose->roll_deg, -180, 180);
    Require("field_of_view_deg", options.pose->field_of_view_deg, 20, 90);
    Require("belt_share", options.pose->belt_share, 0.2F, 1);
  }
  if (!options.objects) return;
  for (const SimulatedObject& object : *options.objects) {
    Require("an object's class_id", object.class_id, kStone, kWood);
    Require("an object's time_s", object.time_s, 0, options.seconds);
    Require("an object's wedged_s", object.wedged_s, 0, kMaxSeconds);
    Require("an object's size_mm", object.size_mm, 100, 2000);
    Require("an object's across", object.across.value_or(0), -1, 1);
    Require("an object's angle_deg", object.angle_deg.value_or(0), -360, 360);
  }
}

cv::Size ParseFrameSize(std::string_view text) {
  const auto [width, height] = Halves(text, "xX", "WIDTHxHEIGHT");
  return {Parse<int>("the frame's width", width), Parse<int>("the frame's height", height)};
}

BeltStop ParseBeltStop(std::string_view text) { return ParseStop(text, ",", "START,SECONDS"); }

void AddNuisance(SimulatorOptions& options, std::string_view name) {
  Nuisances& on = options.nuisances;
  const std::array<std::pair<std::string_view, bool*>, 6> switches = {{{"scars", &options.scars},
                                                                       {"drips", &on.drips},
                                                                       {"dust", &on.dust},
                                                                       {"flashes", &on.flashes},
                                                                       {"text", &on.text},
                                                                       {"web", &on.web}}};
  bool known = false;
  for (const auto& [its_name, wanted] : switches) {
    if (name == its_name || name == "all") known = *wanted = true;
  }
  if (!known) {
    throw Error("\"{}\" is unknown; use scars, drips, dust, flashes, text, web or all", name);
  }
}

void WedgeBolt(SimulatorOptions& options, double time_s) {
  options.objects = {
      {{.class_id = kIron, .time_s = time_s, .size_mm = 900, .wedged_s = kMaxSeconds}}};
}

std::optional<SimulatorOptions> ParseSimulatorLocation(const std::string& location) {
  constexpr std::string_view kScheme = "sim:";
  if (!location.starts_with(kScheme)) return std::nullopt;
  SimulatorOptions options;
  try {
    for (const auto part :
         std::views::split(std::string_view(location).substr(kScheme.size()), ',')) {
      const auto [key, value] = Halves({part.begin(), part.end()}, "=", "KEY=VALUE");
      Set(options, key, value);
    }
    CheckSimulatorOptions(options);
  } catch (const Error& error) {
    throw Error("{}: {}", location, error.what());
  }
  return options;
}

}  // namespace beltwatch
