#pragma once

#include <algorithm>
#include <ctime>
#include <functional>
#include <limits>

namespace beltwatch {

// The least processor time that `work` takes in so many runs, in milliseconds.
inline double CpuMs(int runs, const std::function<void()>& work) {
  double least = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

}  // namespace beltwatch
