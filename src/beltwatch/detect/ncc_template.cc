#include "beltwatch/detect/ncc_template.h"

#include <algorithm>
#include <numbers>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "beltwatch/core/error.h"
#include "beltwatch/detect/ncc_refine.h"
#include "beltwatch/detect/ncc_scan.h"
#include "beltwatch/imaging/pyramid.h"

namespace beltwatch {
namespace {

constexpr int kMinSide = 3;
constexpr int kMaxSide = 4096;
constexpr int kMaxLevels = 11;
constexpr int kShapeSamples = 128;
constexpr double kFlatDeviation = 0.25;  // Grey levels.

// What a level must keep for the template to choose it.
constexpr double kFewestPixels = 100;
constexpr int kNarrowestSide = 4;
constexpr double kLeastDeviation = 1;
// These two give way while the level before is too large to scan quickly.
constexpr double kLeastFidelity = 0.6;
constexpr double kLeastContrastShare = 0.5;
constexpr double kQuickScanPixels = 2500;

void Check(const cv::Mat& picture, const cv::Mat& mask, const NccTemplateOptions& options) {
  const auto& [max_angle_deg, min_scale, max_scale, levels] = options;
  if (!(max_angle_deg >= 0 && max_angle_deg <= 180))
    throw Error("max_angle_deg is {}; it must be from 0 to 180", max_angle_deg);
  if (!(min_scale >= 0.25 && min_scale <= max_scale && max_scale <= 4))
    throw Error("the scales run from {} to {}; they must rise, within 0.25 to 4", min_scale,
                max_scale);
  if (levels < 0 || levels > kMaxLevels)
    throw Error("levels is {}; it must be from 0 to {}", levels, kMaxLevels);
  const auto [narrow, wide] = std::minmax(picture.cols, picture.rows);
  if (narrow < kMinSide || wide > kMaxSide) {
    throw Error("the template is {}x{}; each side must be from {} to {} pixels", picture.cols,
                picture.rows, kMinSide, kMaxSide);
  }
  if (static_cast<float>(narrow) * min_scale < kMinSide)
    throw Error("the template is under {} pixels across at scale {}", kMinSide, min_scale);
  if (!mask.empty() && mask.size() != picture.size()) {
    throw Error("the mask is {}x{} but the template is {}x{}", mask.cols, mask.rows, picture.cols,
                picture.rows);
  }
}

// `masked` and `cover` are one level of the pyramids of template times mask, and of the mask.
// Dividing them keeps ignored pixels out of the coarse levels.
NccLevel MakeLevel(const cv::Mat& masked, const cv::Mat& cover, cv::Size full_size, int index) {
  NccLevel level;
  const cv::Rect whole(0, 0, full_size.width >> index, full_size.height >> index);
  if (whole.width < kMinSide || whole.height < kMinSide) return level;
  cv::divide(masked(whole), cover(whole), level.grey, 255);
  level.mask = cv::Mat(whole.height, whole.width + kernel::kSlack, CV_8U, cv::Scalar(0))(whole);
  cv::compare(cover(whole), 160, level.mask, cv::CMP_GE);
  level.center = cv::Point2d(full_size.width, full_size.height) / (2 << index);
  level.count = cv::countNonZero(level.mask);
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(level.grey, mean, deviation, level.mask);
  level.mean = mean[0];
  level.deviation = deviation[0];
  return level;
}

double Fidelity(const NccLevel& level, const NccLevel& finer) {
  cv::Mat filled = finer.grey.clone();
  filled.setTo(finer.mean, (filled == 0) & (finer.mask == 0));
  const cv::Mat shifted = GreyPyramid(filled({1, 1, filled.cols - 1, filled.rows - 1}), 2)[1];
  cv::Mat a;
  cv::Mat b;
  const cv::Mat window = shifted({{}, level.grey.size()});
  cv::subtract(level.grey, level.mean, a, level.mask, CV_32F);
  cv::subtract(window, cv::mean(window, level.mask), b, level.mask, CV_32F);
  return std::clamp(a.dot(b) / (cv::norm(a) * cv::norm(b) + 1e-9), 0.1, 1.0);
}

bool WorthScanning(const NccLevel& level, const std::vector<NccLevel>& finer) {
  if (level.count < kFewestPixels || std::min(level.grey.cols, level.grey.rows) < kNarrowestSide ||
      level.deviation < kLeastDeviation) {
    return false;
  }
  return finer.back().count > kQuickScanPixels ||
         (level.fidelity >= kLeastFidelity &&
          level.deviation >= kLeastContrastShare * finer[0].deviation);
}

std::vector<NccLevel> MakeLevels(const cv::Mat& picture, const cv::Mat& mask, int forced) {
  const cv::Mat used = mask.empty() ? cv::Mat(picture.size(), CV_8U, cv::Scalar(255)) : mask != 0;
  const int most = forced > 0 ? forced : kMaxLevels;
  const std::vector<cv::Mat> masked = GreyPyramid(GreyPyramid(picture, 1)[0] & used, most);
  const std::vector<cv::Mat> cover = GreyPyramid(used, most);

  std::vector<NccLevel> levels;
  for (int i = 0; i < most; ++i) {
    NccLevel level = MakeLevel(masked[i], cover[i], picture.size(), i);
    const bool too_small = level.count < kMinSide * kMinSide;
    if (too_small || level.deviation < kFlatDeviation) {
      if (i == 0 && too_small)
        throw Error("the mask leaves only {} of the template's pixels", level.count);
      if (i == 0) throw Error("the template is flat, so it has no pattern to match");
      if (forced == 0) break;
      throw Error("the template is {} for {} levels; it allows {}",
                  too_small ? "too small" : "too fine", forced, i);
    }
    if (i > 0) level.fidelity = Fidelity(level, levels.back());
    if (i > 0 && forced == 0 && !WorthScanning(level, levels)) break;
    levels.push_back(std::move(level));
  }
  return levels;
}

void DescribeShape(NccTemplate::Data& data) {
  const NccLevel& full = data.levels[0];
  std::vector<cv::Point> corners;
  std::vector<cv::Point> row;
  for (int y = 0; y < full.mask.rows; ++y) {
    cv::findNonZero(full.mask.row(y), row);
    if (row.empty()) continue;
    for (const int x : {row.front().x, row.back().x + 1})
      corners.insert(corners.end(), {{x, y}, {x, y + 1}});
  }
  std::vector<cv::Point> hull;
  cv::convexHull(corners, hull);
  for (const cv::Point& corner : hull) {
    data.outline.push_back(cv::Point2d(corner) - full.center);
    data.radius = std::max(data.radius, cv::norm(data.outline.back()));
  }

  // A Fibonacci lattice, which is even and shares no row or column between points.
  const int tries = cvCeil(kShapeSamples * static_cast<double>(full.mask.total()) / full.count);
  for (int i = 0; i < tries; ++i) {
    const cv::Point2d at((i + 0.5) / tries * full.mask.cols,
                         std::fmod((i + 0.5) * std::numbers::phi, 1) * full.mask.rows);
    if (full.mask.at<uchar>(cvFloor(at.y), cvFloor(at.x))) data.samples.push_back(at - full.center);
  }
}

}  // namespace

NccTemplate::NccTemplate(const cv::Mat& picture, const cv::Mat& mask,
                         const NccTemplateOptions& options) {
  Check(picture, mask, options);
  CV_Assert(mask.empty() || mask.type() == CV_8UC1);
  auto data = std::make_shared<Data>();
  data->options = options;
  data->levels = MakeLevels(picture, mask, options.levels);
  DescribeShape(*data);
  data->views = MakeViews(*data);
  PrepareRefinement(*data);
  data_ = std::move(data);
}

cv::Size NccTemplate::size() const { return data_->levels[0].grey.size(); }

int NccTemplate::levels() const { return data_->top() + 1; }

bool NccTemplate::FitsIn(cv::Size picture) const {
  const cv::Size2d least = cv::Size2d(size()) * double{data_->options.min_scale};
  for (int degrees = 0; degrees <= std::min(cvFloor(data_->options.max_angle_deg), 90); ++degrees) {
    const double cosine = std::cos(degrees * CV_PI / 180);
    const double sine = std::sin(degrees * CV_PI / 180);
    if (cvRound(least.width * cosine + least.height * sine) <= picture.width &&
        cvRound(least.width * sine + least.height * cosine) <= picture.height) {
      return true;
    }
  }
  return false;
}

void NccTemplate::RequireFitIn(cv::Size picture) const {
  if (FitsIn(picture)) return;
  const float scale = data_->options.min_scale;
  throw Error("the template, {}x{}{}, is larger than the picture, {}x{}", size().width,
              size().height, scale == 1 ? "" : fmt::format(" at scale {}", scale), picture.width,
              picture.height);
}

}  // namespace beltwatch
