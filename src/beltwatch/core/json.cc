#include "beltwatch/core/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace beltwatch {

double Rounded(double value, int places) {
  const double scale = std::pow(10, places);
  return std::round(value * scale) / scale;
}

Json NumberOrNull(const std::optional<double>& value, int places) {
  return value ? Json(Rounded(*value, places)) : Json();
}

Json BoxJson(const Box& box) {
  return {Rounded(box.x1, 2), Rounded(box.y1, 2), Rounded(box.x2, 2), Rounded(box.y2, 2)};
}

std::string JsonText(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace beltwatch
