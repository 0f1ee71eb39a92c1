#pragma once

#include <cstdint>
#include <optional>
#include <vector>

// Exact confidence limits. Each limit is one-sided: the truth is at least `low` with kConfidence,
// and at most `high` with the same. So 29 hits in 29 passes show a recall of 90%.
namespace beltwatch {

constexpr double kConfidence = 0.95;

// A part is absent where the data cannot give it.
struct Estimate {
  std::optional<double> value;
  std::optional<double> low;
  std::optional<double> high;
};

// Of a share, by Clopper and Pearson.
Estimate EstimateShare(std::int64_t hits, std::int64_t trials);

// Of a Poisson rate, by Garwood, in counts for each unit of `exposure`.
Estimate EstimateRate(std::int64_t count, double exposure);

// Of a median, from the order statistics. It takes five values to give limits.
Estimate EstimateMedian(std::vector<double> values);

}  // namespace beltwatch
