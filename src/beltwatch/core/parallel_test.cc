#include "beltwatch/core/parallel.h"

#include "support/support.h"

namespace beltwatch {
namespace {

TEST(ParallelFor, DoesEachJobOnce) {
  std::vector<int> runs(1000);
  ParallelFor(runs.size(), [&](size_t i) { ++runs[i]; }, 4);
  EXPECT_THAT(runs, testing::Each(1));
}

TEST(ParallelFor, PassesOnAnErrorFromAnyThread) {
  const auto fail_at_seven = [](size_t i) {
    if (i == 7) throw Error("job {}", i);
  };
  EXPECT_EQ(ErrorOf([&] { ParallelFor(100, fail_at_seven, 4); }), "job 7");
}

}  // namespace
}  // namespace beltwatch
