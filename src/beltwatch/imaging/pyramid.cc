#include "beltwatch/imaging/pyramid.h"

#include <opencv2/imgproc.hpp>

#include "beltwatch/imaging/ncc_kernel.h"

namespace beltwatch {
namespace {

cv::Mat WithMargins(cv::Size size) {
  const int stride =
      static_cast<int>(cv::alignSize(size.width, kernel::kSlack)) + 2 * kernel::kSlack;
  return cv::Mat(size.height + 1, stride, CV_8U)({{kernel::kSlack, 0}, size});
}

void RepeatEnds(std::uint8_t* row, int width) {
  row[-1] = row[0];
  row[width] = row[width + 1] = row[width - 1];
}

}  // namespace

std::vector<cv::Mat> GreyPyramid(const cv::Mat& picture, int levels) {
  CV_Assert(!picture.empty() && (picture.type() == CV_8UC1 || picture.type() == CV_8UC3));
  cv::Mat grey = WithMargins(picture.size());
  if (picture.channels() == 3) {
    cv::cvtColor(picture, grey, cv::COLOR_RGB2GRAY);
  } else {
    picture.copyTo(grey);
  }
  for (int y = 0; y < grey.rows; ++y) RepeatEnds(grey.ptr(y), grey.cols);

  std::vector<cv::Mat> pyramid = {grey};
  while (std::ssize(pyramid) < levels) {
    const cv::Mat fine = pyramid.back();
    cv::Mat coarse = WithMargins({(fine.cols + 1) / 2, (fine.rows + 1) / 2});
    const auto row = [&](int y) { return fine.ptr(std::clamp(y, 0, fine.rows - 1)); };
    for (int y = 0; y < coarse.rows; ++y) {
      kernel::HalveRow({row(2 * y - 1), row(2 * y), row(2 * y + 1), row(2 * y + 2)}, coarse.cols,
                       coarse.ptr(y));
      RepeatEnds(coarse.ptr(y), coarse.cols);
    }
    pyramid.push_back(coarse);
  }
  return pyramid;
}

}  // namespace beltwatch
