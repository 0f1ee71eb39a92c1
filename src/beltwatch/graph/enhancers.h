#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "beltwatch/graph/graph.h"

namespace beltwatch {

enum class LearnedMethod : std::uint8_t { kLive, kRetinexNet, kKind, kKindPlus };
inline constexpr std::array<std::string_view, 4> kLearnedMethodNames = {"live", "retinex-net",
                                                                        "kind", "kind++"};

std::optional<LearnedMethod> FindLearnedMethod(std::string_view name);
inline std::string_view NameOf(LearnedMethod method) {
  return kLearnedMethodNames.at(static_cast<size_t>(method));
}
inline bool IsKind(LearnedMethod method) {
  return method == LearnedMethod::kKind || method == LearnedMethod::kKindPlus;
}

// The named layers of the enhancers' graphs. All values run from 0 to 1, but for the ratio.
namespace layer {
constexpr std::string_view kPicture = "picture";
constexpr std::string_view kEnhanced = "enhanced";

// Retinex-Net, KinD and KinD++.
constexpr std::string_view kReflectance = "reflectance";
constexpr std::string_view kLight = "light";
constexpr std::string_view kAdjusted = "adjusted";  // The light, made brighter.

// KinD and KinD++.
constexpr std::string_view kRatio = "ratio";        // An input: a plane that holds the wanted gain.
constexpr std::string_view kRestored = "restored";  // The reflectance without noise.

// live. Its light is floor + slope * picture: two maps that are estimated coarsely, with the
// picture as their guide. That is at most 1, so the picture divided by it is never dimmed. Where
// the floor is high, the slope is held near 1 - floor, so that nothing is pushed past white.
constexpr std::string_view kThumbnail = "thumbnail";  // An input, kLightThumbnailSide square.
constexpr std::string_view kCoarseFloor = "coarse_floor";
constexpr std::string_view kCoarseSlope = "coarse_slope";
constexpr std::string_view kScene = "scene";  // 1x1: what the thumbnail tells the denoiser.
constexpr std::string_view kFloor = "floor";
constexpr std::string_view kSlope = "slope";
constexpr std::string_view kLifted = "lifted";  // Before denoising.
}  // namespace layer

constexpr int kLightThumbnailSide = 64;

// The whole enhancer, without weights. `width` scales the channels, down to no fewer than 16,
// which cost a vector unit no more than fewer would. At 1 the networks are their authors'.
Graph MakeEnhancerGraph(LearnedMethod method, float width);

// Rewrites three channels of each layer along KinD++'s restorer, which must have weights, to hand
// on the reflectance. The restorer has no skips, and from random weights it stays grey for long.
void PassColourThrough(Graph& kind_plus);

// What the finished picture is worked out from, and the finished picture.
GraphPart WholeEnhancer(const Graph& graph, LearnedMethod method);

}  // namespace beltwatch
