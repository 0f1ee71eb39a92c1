#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "beltwatch/core/box.h"

namespace beltwatch {

using Json = nlohmann::ordered_json;

// `value` to so many decimal places, so that JSON shows 0.93 rather than 0.9300000071525574.
double Rounded(double value, int places);
Json NumberOrNull(const std::optional<double>& value, int places);
Json BoxJson(const Box& box);

// On one line. Bytes that are not UTF-8, as a file name may have, become U+FFFD.
std::string JsonText(const Json& value);

}  // namespace beltwatch
