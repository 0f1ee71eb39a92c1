#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace beltwatch {

// SplitMix64. A seed gives the same numbers with every standard library, which <random>'s
// distributions do not promise.
class Random {
 public:
  // Each `stream` of a seed is independent, so parallel jobs can each take their own.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = Next() ^ stream;
    state_ = Next();
  }

  std::uint64_t Next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // From `low` up to, but not including, `high`.
  float Uniform(float low = 0, float high = 1) {
    return low + (high - low) * static_cast<float>(Next() >> 40) * 0x1p-24F;
  }
  float LogUniform(float low, float high) {
    return std::exp(Uniform(std::log(low), std::log(high)));
  }
  float Normal() {
    const float radius = std::sqrt(-2 * std::log(1 - Uniform()));
    return radius * std::cos(Uniform(0, 2 * std::numbers::pi_v<float>));
  }
  bool Chance(float probability) { return Uniform() < probability; }

  // From 0 to `count` - 1.
  template <typename Integer>
  Integer Below(Integer count) {
    return static_cast<Integer>(Next() % static_cast<std::uint64_t>(count));
  }

  template <typename T>
  void Shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace beltwatch
