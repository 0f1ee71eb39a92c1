#include "beltwatch/train/grey_wolf.h"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace beltwatch {
namespace {

using Position = std::vector<float>;

constexpr size_t kLeaders = 3;  // Alpha, beta and delta.

struct Leader {
  float cost;
  Position position;
};

void Challenge(std::vector<Leader>& leaders, float cost, const Position& wolf) {
  const auto place = std::ranges::upper_bound(leaders, cost, {}, &Leader::cost);
  if (static_cast<size_t>(place - leaders.begin()) == kLeaders) return;
  leaders.insert(place, {cost, wolf});
  if (leaders.size() > kLeaders) leaders.pop_back();
}

// The leaders, and then what equation 12 makes of each pair of them.
std::vector<Position> Guides(const std::vector<Leader>& leaders, WolfRule rule) {
  std::vector<Position> guides = {leaders[0].position, leaders[1].position, leaders[2].position};
  if (rule == WolfRule::kStandard) return guides;
  for (const auto& [first, second] : {std::pair(0, 1), std::pair(0, 2), std::pair(1, 2)}) {
    Position& between = guides.emplace_back(leaders[first].position);
    std::ranges::transform(between, leaders[second].position, between.begin(),
                           [rule](float a, float b) {
                             return rule == WolfRule::kPrinted ? std::abs(a - b) / 2 : (a + b) / 2;
                           });
  }
  return guides;
}

// Equations 13 to 15.
void Move(Position& wolf, const std::vector<Position>& guides, float factor,
          const WolfOptions& options, Random& random) {
  const size_t count = wolf.size();
  Position sum(count);
  // Each coordinate needs two draws for each guide. Sixteen bits are plenty, and four times faster.
  std::vector<std::uint16_t> draws(2 * count + 3);
  for (size_t g = 0; g < guides.size(); ++g) {
    for (size_t i = 0; i < 2 * count; i += 4) {
      const std::uint64_t bits = random.Next();
      std::memcpy(&draws[i], &bits, sizeof bits);
    }
    const bool absolute = options.rule == WolfRule::kPrinted && g >= kLeaders;
    for (size_t i = 0; i < count; ++i) {
      const float a = factor * (static_cast<float>(draws[i]) * 0x1p-15F - 1);
      const float c = static_cast<float>(draws[count + i]) * 0x1p-15F;
      const float aim = guides[g][i] - a * std::abs(c * guides[g][i] - wolf[i]);
      sum[i] += absolute ? std::abs(aim) : aim;
    }
  }
  for (size_t i = 0; i < count; ++i) {
    wolf[i] = std::clamp(sum[i] / static_cast<float>(guides.size()), -options.bound, options.bound);
  }
}

}  // namespace

float ConvergenceFactor(WolfRule rule, float progress) {
  if (rule == WolfRule::kStandard) return 2 * (1 - progress);
  return 2 * std::cos(progress * std::numbers::pi_v<float> / 2);  // Equation 16.
}

std::vector<float> HuntMinimum(const std::function<float(std::span<const float>)>& cost,
                               size_t dimensions, const WolfOptions& options, Random& random) {
  assert(options.wolves >= 3);
  std::vector<Position> pack(options.wolves, Position(dimensions));
  std::vector<Leader> leaders;
  for (Position& wolf : pack) {
    for (float& x : wolf) x = random.Uniform(-options.bound, options.bound);
    Challenge(leaders, cost(wolf), wolf);
  }
  for (int t = 0; t < options.iterations && !options.stop(); ++t) {
    const float factor = ConvergenceFactor(
        options.rule, static_cast<float>(t) / static_cast<float>(options.iterations));
    const std::vector<Position> guides = Guides(leaders, options.rule);
    for (Position& wolf : pack) {
      Move(wolf, guides, factor, options, random);
      Challenge(leaders, cost(wolf), wolf);
    }
  }
  return leaders.front().position;
}

}  // namespace beltwatch
