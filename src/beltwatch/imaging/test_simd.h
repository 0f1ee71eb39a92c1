#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace beltwatch {

// Runs each test on every instruction set that was built and that this processor has.
// resample_test.cc instantiates it, once for the whole folder.
class Simd : public testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace beltwatch
