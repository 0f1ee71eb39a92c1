#include "beltwatch/imaging/texture.h"

#include <opencv2/core.hpp>
#include <span>

#include "beltwatch/core/text.h"
#include "support/support.h"

namespace beltwatch {
namespace {

// tests/test_texture.py draws the same picture, and checks the table against scikit-image.
TEST(Cooccurrence, AgreesWithScikitImage) {
  cv::Mat1b grey(40, 50);
  cv::Mat1b mask(grey.size());
  for (int y = 0; y < grey.rows; ++y) {
    for (int x = 0; x < grey.cols; ++x) {
      grey(y, x) = (x * x / 7 + 5 * y + 3 * (x * y % 23)) % 256;
      mask(y, x) = (x - 22) * (x - 22) + (y - 19) * (y - 19) <= 300 && x * y % 11 != 3;
    }
  }
  const std::string table = ReadFile(BELTWATCH_CHECKOUT "/tests/data/texture.txt", 10'000);
  const std::vector<TextLine> lines = TextLines(table);
  ASSERT_EQ(lines.size(), 31);
  for (const TextLine& line : std::span(lines).subspan(1)) {
    std::vector<double> row;
    for (const std::string_view field : Fields(line.text, " ")) row.push_back(*ParseNumber(field));
    const auto [energy, contrast, correlation, homogeneity] = MeasureCooccurrence(
        grey, row[3] > 0 ? mask : cv::Mat(), cv::Point2d(row[1], row[2]), cvRound(row[0]));
    EXPECT_THAT(
        (std::vector{energy, contrast, correlation, homogeneity}),
        testing::Pointwise(testing::DoubleNear(1e-6), std::vector(row.begin() + 4, row.end())))
        << line.text;
  }
}

TEST(Cooccurrence, IsFlatWithoutVarietyOrPairs) {
  const cv::Mat1b flat(7, 7, 200);
  const cv::Mat1b diagonal = cv::Mat1b::eye(7, 7) * 255;
  for (const Cooccurrence& found : {MeasureCooccurrence(flat, {}, {1, 0}, 16),
                                    MeasureCooccurrence(diagonal, diagonal, {1, 0}, 16),
                                    MeasureCooccurrence(diagonal, {}, {9, 0}, 16)}) {
    EXPECT_THAT(found, testing::FieldsAre(1, 0, 1, 1));
  }
}

}  // namespace
}  // namespace beltwatch
