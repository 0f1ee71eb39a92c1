#include "beltwatch/evaluate/limits.h"

#include <algorithm>
#include <cmath>

namespace beltwatch {
namespace {

constexpr double kRisk = 1 - kConfidence;

// The chance of at most `count`, given the logarithms of the chance of 0 and of each chance over
// the one before. Logarithms keep the early terms of a long sum from vanishing.
template <typename Step>
double AtMost(std::int64_t count, double log_chance, const Step& step) {
  double sum = 0;
  for (std::int64_t k = 0; k <= count; ++k) {
    if (k > 0) log_chance += step(static_cast<double>(k));
    sum += std::exp(log_chance);
  }
  return sum;
}

double BinomialAtMost(std::int64_t hits, std::int64_t trials, double share) {
  const auto n = static_cast<double>(trials);
  return AtMost(hits, n * std::log1p(-share),
                [&](double k) { return std::log((n - k + 1) / k * share / (1 - share)); });
}

double PoissonAtMost(std::int64_t count, double mean) {
  return AtMost(count, -mean, [&](double k) { return std::log(mean / k); });
}

// Where, between 0 and `most`, a falling function has the value `target`.
template <typename Falling>
double Solve(const Falling& function, double target, double most) {
  double least = 0;
  for (int i = 0; i < 48; ++i) {
    const double middle = (least + most) / 2;
    (function(middle) > target ? least : most) = middle;
  }
  return (least + most) / 2;
}

}  // namespace

Estimate EstimateShare(std::int64_t hits, std::int64_t trials) {
  if (trials == 0) return {};
  const auto high = [&](std::int64_t count) {
    if (count == trials) return 1.0;
    return Solve([&](double share) { return BinomialAtMost(count, trials, share); }, kRisk, 1);
  };
  return {static_cast<double>(hits) / static_cast<double>(trials), 1 - high(trials - hits),
          high(hits)};
}

Estimate EstimateRate(std::int64_t count, double exposure) {
  if (!(exposure > 0)) return {};
  const auto seen = static_cast<double>(count);
  const auto mean_with = [&](std::int64_t at_most, double chance) {
    return Solve([&](double mean) { return PoissonAtMost(at_most, mean); }, chance, 2 * seen + 10);
  };
  return {seen / exposure, count == 0 ? 0 : mean_with(count - 1, kConfidence) / exposure,
          mean_with(count, kRisk) / exposure};
}

Estimate EstimateMedian(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const std::int64_t count = std::ssize(values);
  Estimate median{(values[(count - 1) / 2] + values[count / 2]) / 2};
  // The median lies below the value of rank r only if at most r values fell below the median.
  std::int64_t rank = count / 2;
  while (rank >= 0 && BinomialAtMost(rank, count, 0.5) > kRisk) --rank;
  if (rank >= 0) {
    median.low = values[rank];
    median.high = values[count - 1 - rank];
  }
  return median;
}

}  // namespace beltwatch
