#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "beltwatch/enhance/enhancer.h"

namespace beltwatch {

inline constexpr std::array<std::string_view, 8> kEnhancerNames = {
    "live", "ssr", "msr", "msrcr", "adaptive-msr", "retinex-net", "kind", "kind++"};

// The enhancer with one of those names, in any letter case, or in that model file; nothing for
// "none". Callers share it, and asking again is cheap. Throws Error if there is no such enhancer.
std::shared_ptr<const Enhancer> LoadEnhancer(const std::string& name);

}  // namespace beltwatch
