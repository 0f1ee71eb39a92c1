#include "beltwatch/core/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <opencv2/core/utility.hpp>
#include <vector>

namespace beltwatch {

int AvailableCores() { return cv::getNumberOfCPUs(); }

void ParallelFor(size_t count, const std::function<void(size_t)>& job, int threads) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t i = next++; i < count; i = next++) job(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < std::min(count, static_cast<size_t>(threads)); ++i) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace beltwatch
