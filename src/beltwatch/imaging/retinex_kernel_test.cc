#include "beltwatch/imaging/retinex_kernel.h"

#include "beltwatch/imaging/test_simd.h"
#include "support/pictures.h"

namespace beltwatch {
namespace {

TEST_P(Simd, AverageCellsEqualsPlainArithmetic) {
  const std::vector<int> edges = {0, 16, 17, 24, 37};
  cv::Mat rgb = CloudPicture({37, 16}, 1, 3);
  rgb.colRange(0, 16) = cv::Scalar::all(255);  // The largest sum there can be.
  std::vector<std::uint16_t> scratch(3 * 37 + kernel::kSlack);
  std::vector<float> means(3 * 4 + kernel::kSlack);
  kernel::AverageCells(rgb.data, rgb.step, rgb.rows, edges, scratch.data(), means.data());
  for (int i = 0; i < 12; ++i)
    EXPECT_NEAR(means[i], cv::mean(rgb.colRange(edges[i / 3], edges[i / 3 + 1]))[i % 3], 1e-4);
}

TEST_P(Simd, WidenRowEqualsPlainArithmetic) {
  constexpr int kCount = 45;
  for (const int pixels_per_cell : {1, 7}) {
    std::vector<float> cells, share, out(kCount + kernel::kSlack);
    std::vector<std::int32_t> left;
    for (int x = 0; x < kCount + kernel::kSlack; ++x) {
      cells.push_back(static_cast<float>(x * x % 17));
      left.push_back(x / pixels_per_cell);
      share.push_back(static_cast<float>(x % 5) / 5);
    }
    kernel::WidenRow(cells.data(), left.data(), share.data(), kCount, out.data());
    for (int x = 0; x < kCount; ++x)
      EXPECT_NEAR(out[x], std::lerp(cells[left[x]], cells[left[x] + 1], share[x]), 1e-5);
  }
}

TEST_P(Simd, RelightRowEqualsPlainArithmetic) {
  constexpr int kCount = 53;
  cv::Mat rgb = CloudPicture({kCount, 1}, 2, 3);
  rgb.at<cv::Vec3b>(0) = {255, 0, 255};  // Green's factor is negative.
  cv::Mat_<float> gains(6, kCount + kernel::kSlack);
  cv::RNG(3).fill(gains, cv::RNG::UNIFORM, 5, 30);
  const kernel::GainRows rows{{gains[0], gains[1], gains[2]}, {gains[3], gains[4], gains[5]}, 0.25};
  for (const bool restore : {false, true}) {
    cv::Mat out(rgb.size(), CV_8UC3);
    kernel::RelightRow(rgb.data, rows, restore, kCount, out.data);
    for (int x = 0; x < kCount; ++x) {
      const cv::Vec3d in = rgb.at<cv::Vec3b>(x);
      for (int c = 0; c < 3; ++c) {
        double exact = (0.75 * gains(c, x) + 0.25 * gains(c + 3, x)) * std::sqrt(in[c]);
        if (restore)
          exact *= std::log(125 * (in[c] + 1) / (in[0] + in[1] + in[2] + 3)) / std::log(125.0 / 3);
        ASSERT_NEAR(out.at<cv::Vec3b>(x)[c], std::clamp(exact, 0.0, 255.0), 0.55) << x;
      }
    }
  }
}

}  // namespace
}  // namespace beltwatch
