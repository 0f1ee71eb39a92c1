#include "beltwatch/imaging/draw.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace beltwatch {
namespace {

// Okabe and Ito's palette, which colour-blind readers can tell apart.
const std::array<cv::Scalar, 6> kPalette = {{{240, 228, 66},
                                             {86, 180, 233},
                                             {230, 159, 0},
                                             {0, 200, 145},
                                             {204, 121, 167},
                                             {255, 120, 60}}};
const cv::Scalar kPale(220, 220, 220);

int LineWidth(const cv::Mat& rgb) { return std::max(1, (rgb.cols + rgb.rows) / 700); }

// Black text on a coloured tag whose bottom-left corner is as near `corner` as the picture allows.
void DrawTag(cv::Mat& rgb, cv::Point corner, const std::string& text, const cv::Scalar& colour) {
  thread_local cv::FontFace font("sans");
  const int size = std::max(13, (rgb.cols + rgb.rows) / 95);
  const cv::Size tag(cv::getTextSize({}, text, {}, font, size).width + size / 2, size * 4 / 3);
  const cv::Point origin(std::max(0, std::min(corner.x, rgb.cols - tag.width)),
                         std::max(0, corner.y - tag.height));
  cv::rectangle(rgb, {origin, tag}, colour, cv::FILLED);
  cv::putText(rgb, text, origin + cv::Point(size / 4, size), {0, 0, 0}, font, size);
}

}  // namespace

void DrawBox(cv::Mat& rgb, const Box& box, int class_id, const std::string& caption) {
  const cv::Scalar& colour = kPalette[class_id % kPalette.size()];
  const cv::Point top_left(cvRound(box.x1), cvRound(box.y1));
  cv::rectangle(rgb, top_left, {cvRound(box.x2), cvRound(box.y2)}, colour, LineWidth(rgb));
  if (!caption.empty()) DrawTag(rgb, top_left, caption, colour);
}

void DrawBeltOutline(cv::Mat& rgb, const BeltCorners& corners) {
  std::vector<cv::Point> points;
  for (const cv::Point2d& corner : corners) {
    points.emplace_back(cvRound(corner.x * rgb.cols), cvRound(corner.y * rgb.rows));
  }
  cv::polylines(rgb, points, true, kPale * 0.7, 1, cv::LINE_AA);
}

void DrawStatus(cv::Mat& rgb, const std::string& text) { DrawTag(rgb, {0, rgb.rows}, text, kPale); }

}  // namespace beltwatch
