#include "beltwatch/imaging/ncc_kernel.h"

#include <cstring>

#include "beltwatch/imaging/pyramid.h"
#include "beltwatch/imaging/test_simd.h"
#include "support/pictures.h"

namespace beltwatch {
namespace {

TEST_P(Simd, GreyPyramidEqualsPlainArithmetic) {
  for (const cv::Size size : {cv::Size(1, 1), {2, 7}, {131, 9}, {128, 6}}) {
    cv::Mat_<uchar> fine(size);
    cv::RNG(1).fill(fine, cv::RNG::UNIFORM, 0, 256);
    const std::vector<cv::Mat> pyramid = GreyPyramid(fine, 3);
    for (const cv::Mat_<uchar> coarse : {pyramid[1], pyramid[2]}) {
      ASSERT_EQ(coarse.size(), (fine.size() + cv::Size(1, 1)) / 2);
      for (int i = 0; i < coarse.size().area(); ++i) {
        const int x = i % coarse.cols;
        const int y = i / coarse.cols;
        constexpr std::array kTaps = {1, 3, 3, 1};
        int sum = 32;
        for (int tap = 0; tap < 16; ++tap) {
          sum += kTaps[tap / 4] * kTaps[tap % 4] *
                 fine(std::clamp(2 * y - 1 + tap / 4, 0, fine.rows - 1),
                      std::clamp(2 * x - 1 + tap % 4, 0, fine.cols - 1));
        }
        ASSERT_EQ(coarse(y, x), sum / 64) << size;
      }
      fine = coarse;
    }
  }
}

TEST_P(Simd, ScanEqualsPlainArithmetic) {
  constexpr int kPlaces = 75;
  cv::Mat_<uchar> pixels(1, 200);
  cv::RNG(2).fill(pixels, cv::RNG::UNIFORM, 0, 256);
  pixels.colRange(50, 70) = 201;
  std::vector<std::int32_t> quads(190), sums(191), squares(191);
  for (int i = 0; i < 190; ++i) {
    std::memcpy(&quads[i], &pixels(i), 4);
    sums[i + 1] = sums[i] + pixels(i) - 128;
    squares[i + 1] = squares[i] + (pixels(i) - 128) * (pixels(i) - 128);
  }
  const std::array<std::int8_t, 8> bytes = {127, 127, -127, 3, -90, 11, 0, 0};
  std::array<kernel::ScanTap, 2> taps = {{{2, 0}, {6, 0}}};
  for (size_t i = 0; i < 2; ++i) std::memcpy(&taps[i].weights, &bytes[4 * i], 4);
  cv::Mat weights(cv::Matx16d(127, 127, -127, 3, -90, 11));
  weights -= 51.0 / 6;

  cv::Mat_<float> rows(4, kPlaces + kernel::kSlack, 0.0F);
  const kernel::ScanTotals totals{rows[0], rows[1], rows[2]};
  kernel::AddScanTotals({quads.data(), sums.data(), squares.data()}, taps, {{{2, 8}}}, kPlaces,
                        totals);
  kernel::ScoreScan(totals, {6, 51, static_cast<float>(cv::norm(weights))}, kPlaces, rows[3]);
  for (int i = 0; i < kPlaces; ++i) {
    cv::Mat window;
    pixels.colRange(i + 2, i + 8).convertTo(window, CV_64F);
    window -= cv::mean(window);
    const double spread = cv::norm(window) * cv::norm(weights);
    ASSERT_NEAR(rows(3, i), spread > 1e-6 ? window.dot(weights) / spread : 0, 1e-4) << i;
  }
}

TEST_P(Simd, FindPeaksKeepsTheFirstOfEqualsAndNothingLow) {
  cv::Mat_<float> scores(8, 40, 0.0F);
  scores(2, 5) = scores(2, 6) = scores(3, 4) = scores(2, 8) = scores(4, 39) = scores(5, 2) = 0.8F;
  scores(3, 20) = 0.7F;
  scores(4, 21) = 0.9F;
  scores(3, 30) = 0.4F;
  std::vector<std::int32_t> places;
  kernel::FindPeaks(scores[2], 40, 121, 0.5F, places);
  EXPECT_EQ(places, (std::vector<std::int32_t>{5, 8, 101, 119}));
}

TEST_P(Simd, SumThreeWindowsEqualsPlainArithmetic) {
  // The second is large and white enough to pass 32 bits.
  for (const auto& [size, floor] : {std::pair(cv::Size(37, 5), 0), {{401, 400}, 254}}) {
    cv::Mat picture(size + cv::Size(2 * kernel::kSlack, 0), CV_8U);
    cv::Mat values(picture.size(), CV_8S);
    cv::RNG(3).fill(picture, cv::RNG::UNIFORM, floor, 256);
    cv::RNG(4).fill(values, cv::RNG::UNIFORM, floor - 128, 128);
    cv::Mat mask = CloudPicture(picture.size(), 5) > 60;
    mask.colRange(size.width, mask.cols) = 0;
    const auto sums = kernel::SumThreeWindows(
        picture.data, picture.step,
        {values.ptr<std::int8_t>(), mask.data, mask.step, size.width, size.height});
    for (int x = 0; x < 3; ++x) {
      cv::Mat window;
      cv::Mat weights;
      cv::Mat(picture({{x, 0}, size}) & mask({{}, size})).convertTo(window, CV_64F);
      values({{}, size}).convertTo(weights, CV_64F);
      EXPECT_EQ(sums[x].sum, cv::sum(window)[0]);
      EXPECT_EQ(sums[x].squares, window.dot(window));
      EXPECT_EQ(sums[x].products, window.dot(weights));
    }
  }
}

TEST_P(Simd, SumWarpedEqualsPlainArithmetic) {
  const cv::Mat_<uchar> picture = GreyPyramid(CloudPicture({40, 30}, 6), 1)[0];
  const std::array<float, 6> matrix = {0.8F,  0.5F, 20.3F,
                                       -0.5F, 0.8F, 14.9F};  // Passes each border.
  kernel::PixelList list{1100};
  cv::RNG random(7);
  for (auto* column : {&list.x, &list.y, &list.value, &list.slope_x, &list.slope_y}) {
    column->resize(list.count + kernel::kSlack);
    for (std::int16_t& item : *column) item = static_cast<std::int16_t>(random.uniform(-25, 25));
  }
  cv::Vec<double, 7> exact;
  for (size_t i = 0; i < list.count; ++i) {
    const double x = list.x[i], y = list.y[i], dx = list.slope_x[i], dy = list.slope_y[i];
    const double u = std::clamp(matrix[0] * x + matrix[1] * y + matrix[2], 0.0, 39.0);
    const double v = std::clamp(matrix[3] * x + matrix[4] * y + matrix[5], 0.0, 29.0);
    const auto along = [&](int row) {
      return std::lerp(picture(row, cvFloor(u)), picture(row, cvCeil(u)), u - cvFloor(u));
    };
    const double s = std::lerp(along(cvFloor(v)), along(cvCeil(v)), v - cvFloor(v)) - 100;
    exact += s * cv::Vec<double, 7>(1, list.value[i], dx, dy, dx * y - dy * x, dx * x + dy * y, s);
  }
  const auto sums =
      kernel::SumWarped({picture.data, static_cast<int>(picture.step), 40, 30}, matrix, 100, list);
  for (int i = 0; i < 7; ++i) EXPECT_NEAR(sums[i], exact[i], 1 + 1e-5 * std::abs(exact[i])) << i;
}

}  // namespace
}  // namespace beltwatch
