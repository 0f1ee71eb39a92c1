#include "beltwatch/imaging/texture.h"

#include <cmath>
#include <vector>

namespace beltwatch {

Cooccurrence MeasureCooccurrence(const cv::Mat& grey, const cv::Mat& mask, cv::Point step,
                                 int levels) {
  CV_Assert(grey.type() == CV_8UC1 && levels >= 1 && levels <= 256);
  CV_Assert(mask.empty() || (mask.type() == CV_8UC1 && mask.size() == grey.size()));
  const cv::Rect whole({}, grey.size());
  const cv::Rect firsts = whole & (whole - step);
  std::vector<int> counts(static_cast<size_t>(levels) * levels);
  const std::vector<uchar> all(mask.empty() ? firsts.width : 0, 1);
  double pairs = 0;
  for (int y = firsts.y; y < firsts.br().y; ++y) {
    const uchar* first = grey.ptr(y, firsts.x);
    const uchar* second = grey.ptr(y + step.y, firsts.x + step.x);
    const uchar* first_in = mask.empty() ? all.data() : mask.ptr(y, firsts.x);
    const uchar* second_in = mask.empty() ? all.data() : mask.ptr(y + step.y, firsts.x + step.x);
    for (int x = 0; x < firsts.width; ++x) {
      if (first_in[x] && second_in[x]) {
        ++counts[(first[x] * levels >> 8) * levels + (second[x] * levels >> 8)];
      }
    }
  }
  double mean = 0;
  for (int i = 0; i < levels; ++i) {
    for (int j = 0; j < levels; ++j) {
      pairs += counts[i * levels + j];
      mean += 0.5 * (i + j) * counts[i * levels + j];
    }
  }
  if (pairs == 0) return {};
  mean /= pairs;

  Cooccurrence sums{0, 0, 0, 0};
  double variance = 0;
  for (int i = 0; i < levels; ++i) {
    for (int j = 0; j < levels; ++j) {
      const double p = (counts[i * levels + j] + counts[j * levels + i]) / (2 * pairs);
      const double gap = (i - j) * (i - j);
      sums.energy += p * p;
      sums.contrast += p * gap;
      sums.correlation += p * (i - mean) * (j - mean);
      sums.homogeneity += p / (1 + gap);
      variance += p * (i - mean) * (i - mean);
    }
  }
  return {std::sqrt(sums.energy), sums.contrast, variance > 0 ? sums.correlation / variance : 1,
          sums.homogeneity};
}

}  // namespace beltwatch
