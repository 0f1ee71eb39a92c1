#include "beltwatch/simulate/bed.h"

#include <opencv2/imgproc.hpp>

#include "beltwatch/simulate/rubber.h"
#include "support/support.h"

namespace beltwatch {
namespace {

cv::Mat1f PaintStretch(const Scene& scene, int first_chunk, int chunks) {
  cv::Mat1f bed;
  for (int i = 0; i < chunks; ++i) bed.push_back(PaintBed(scene, first_chunk + i));
  return bed;
}

TEST(Bed, DoesNotRepeatWithinTenMetres) {
  for (const double load : {0.0, 1.0}) {
    cv::Mat1f bed = PaintStretch(Scene({.seed = 4, .load = load}), 0, 18).colRange(120, 280);
    // Lengthwise streaks are the same everywhere, and say nothing of travel.
    cv::Mat1f streaks;
    cv::blur(bed, streaks, {1, 61}, {-1, -1}, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
    bed -= streaks;
    cv::Mat1f scores;
    cv::matchTemplate(bed.rowRange(40, bed.rows), bed.rowRange(0, 200), scores,
                      cv::TM_CCOEFF_NORMED);
    EXPECT_LT(cv::norm(scores, cv::NORM_INF), 0.3) << load;
  }
}

TEST(Bed, ScarsComeRoundOnEveryTurn) {
  const auto scars = [](std::int64_t first_row) {
    const SimulatorOptions options = {.seed = 5, .scars = true, .loop_m = 12};
    Scene scene(options);
    const cv::Mat1f scarred = PaintRubber(scene, first_row, 1200);
    scene.scars = false;
    return cv::Mat(cv::abs(scarred / PaintRubber(scene, first_row, 1200) - 1) > 0.3);
  };
  const int area = cv::countNonZero(scars(100));
  EXPECT_GT(area, 500);
  EXPECT_LT(cv::countNonZero(scars(100) != scars(4100)), area / 50);
  EXPECT_GT(cv::countNonZero(scars(100) != scars(2100)), area / 2);
}

TEST(Bed, ChunksJoinWithoutASeam) {
  constexpr int kChunks = 12;
  const cv::Mat1f bed = PaintStretch(Scene({.seed = 2, .scars = true}), -6, kChunks);
  double at_joins = 0;
  double elsewhere = 0;
  for (int y = 1; y < bed.rows; ++y) {
    (y % kChunkRows == 0 ? at_joins : elsewhere) +=
        cv::norm(bed.row(y), bed.row(y - 1), cv::NORM_L1);
  }
  EXPECT_LT(at_joins / (kChunks - 1), 1.15 * elsewhere / (bed.rows - kChunks));
}

}  // namespace
}  // namespace beltwatch
