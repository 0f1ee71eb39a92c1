#include "beltwatch/detect/ncc_refine.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace beltwatch {
namespace {

constexpr int kMostClimbs = 8;
constexpr int kMostSteps = 4;
constexpr int kMostLastSteps = 8;
// How far a step moves the template's farthest pixel, in pixels of the level.
constexpr double kLongestStep = 1.5;
constexpr double kSettled = 0.3;
constexpr double kSettledAtLast = 0.03;

// `products` is with the template less `template_offset`. The picture's offset does not matter.
double Ncc(const NccLevel& level, double sum, double squares, double products,
           double template_offset) {
  const double deviations = squares - sum * sum / level.count;
  if (deviations < 0.25 + 1e-6 * level.count) return 0;
  const double covariance = products - sum * (level.mean - template_offset);
  return std::min(covariance / (level.deviation * std::sqrt(deviations * level.count)), 1.0);
}

constexpr double kOutside = -2;

// The scores at `corner` and its eight neighbours, or kOutside where the window does not fit.
cv::Matx33d ScoresAround(const NccLevel& level, const cv::Mat& picture, cv::Point corner,
                         const cv::Rect& corners) {
  const kernel::UprightPixels pixels{level.less_128.ptr<std::int8_t>(), level.mask.data,
                                     level.mask.step, level.mask.cols, level.mask.rows};
  cv::Matx33d scores = cv::Matx33d::all(kOutside);
  for (int y = 0; y < 3; ++y) {
    if (!corners.contains(corner + cv::Point(0, y - 1))) continue;
    const auto sums =
        kernel::SumThreeWindows(picture.ptr(corner.y + y - 1) + corner.x - 1, picture.step, pixels);
    for (int x = 0; x < 3; ++x) {
      if (!corners.contains(corner + cv::Point(x - 1, 0))) continue;
      scores(y, x) =
          Ncc(level, static_cast<double>(sums[x].sum), static_cast<double>(sums[x].squares),
              static_cast<double>(sums[x].products), 128);
    }
  }
  return scores;
}

// The top of the quadratic through the scores, within the middle pixel.
cv::Point2d SubPixelPeak(const cv::Matx33d& s) {
  if (s(1, 1) > 1 - 1e-9) return {};  // An exact copy.
  const bool across = s(1, 0) != kOutside && s(1, 2) != kOutside;
  const bool down = s(0, 1) != kOutside && s(2, 1) != kOutside;
  const cv::Vec2d slope(across ? (s(1, 2) - s(1, 0)) / 2 : 0, down ? (s(2, 1) - s(0, 1)) / 2 : 0);
  const double xx = across ? 2 * s(1, 1) - s(1, 0) - s(1, 2) : 1;
  const double yy = down ? 2 * s(1, 1) - s(0, 1) - s(2, 1) : 1;
  const double xy = across && down ? (s(0, 2) + s(2, 0) - s(0, 0) - s(2, 2)) / 4 : 0;
  // Zero if there is no top.
  const cv::Vec2d top =
      xx * yy > xy * xy ? cv::Matx22d(xx, xy, xy, yy).solve(slope, cv::DECOMP_LU) : cv::Vec2d();
  return {std::clamp(top[0], -0.49, 0.49), std::clamp(top[1], -0.49, 0.49)};
}

NccCandidate Climb(const NccLevel& level, const cv::Mat& picture, int pixel, const NccPose& pose) {
  const cv::Rect corners({}, picture.size() - level.grey.size() + cv::Size(1, 1));
  const cv::Point start = pose.center / pixel - level.center;
  cv::Point corner(std::clamp(start.x, 0, corners.width - 1),
                   std::clamp(start.y, 0, corners.height - 1));
  for (int climbs = 0;; ++climbs) {
    const cv::Matx33d scores = ScoresAround(level, picture, corner, corners);
    const auto best = static_cast<int>(std::ranges::max_element(scores.val) - scores.val);
    if (scores.val[best] == scores(1, 1) || climbs == kMostClimbs)
      return {{(cv::Point2d(corner) + SubPixelPeak(scores) + level.center) * pixel}, scores(1, 1)};
    corner += cv::Point(best % 3 - 1, best / 3 - 1);
  }
}

// Gauss-Newton. The picture under the template is fitted as an offset, plus a gain times the
// template, plus the template's changes under a small shift, turn and growth. The factors of
// those changes, over the gain, are the pose's error.
NccCandidate Align(const NccTemplate::Data& data, int index, std::span<const cv::Mat> pyramid,
                   NccPose pose, bool last) {
  const NccLevel& level = data.levels[index];
  const int picture_level =
      std::min<int>(PictureLevelFor(index, pose.scale), static_cast<int>(pyramid.size()) - 1);
  const cv::Mat& picture = pyramid[picture_level];
  const kernel::GreyPlane plane{picture.data, static_cast<int>(picture.step), picture.cols,
                                picture.rows};
  const double pixel = 1 << index;
  const cv::Point2d half(0.5, 0.5);
  const cv::Point2d origin = (cv::Point2d(level.origin) + half - level.center) * pixel;

  NccCandidate best{pose, kOutside};
  for (int steps = 0; steps < (last ? kMostLastSteps : kMostSteps); ++steps) {
    const cv::Matx22d turn = pose.PictureFromTemplate();
    const cv::Matx22f linear = turn * (pixel / (1 << picture_level));
    const cv::Point2f at = (pose.center + turn * origin) / (1 << picture_level) - half;
    // Sums about a pixel of the window itself lose little to rounding.
    const float offset = picture.at<uchar>(std::clamp(cvRound(at.y), 0, picture.rows - 1),
                                           std::clamp(cvRound(at.x), 0, picture.cols - 1));
    const std::array<double, 7> sums = kernel::SumWarped(
        plane, {linear(0, 0), linear(0, 1), at.x, linear(1, 0), linear(1, 1), at.y}, offset,
        level.list);
    const double score = Ncc(level, sums[0], sums[6], sums[1], cvRound(level.mean));
    if (score <= best.score) break;
    best = {pose, score};

    const cv::Vec6d factors = level.fit * cv::Vec6d(sums.data());
    if (score <= 0 || factors[1] <= 0) break;
    // The listed slopes are doubled.
    cv::Vec4d error = cv::Vec4d(&factors[2]) * (2 / factors[1]);
    const double reach =
        std::hypot(error[0], error[1]) + std::hypot(error[2], error[3]) * data.radius / pixel;
    if (reach > kLongestStep) error *= kLongestStep / reach;
    // The fit turns and grows about the list's origin, which is within a pixel of the centre.
    pose.center += turn * (origin - cv::Point2d(error[0], error[1]) * pixel);
    pose.angle = std::clamp(std::remainder(pose.angle - error[2], 2 * CV_PI), -data.max_angle(),
                            data.max_angle());
    pose.scale = std::clamp<double>(pose.scale * (1 - error[3]), data.options.min_scale,
                                    data.options.max_scale);
    pose.center -= pose.PictureFromTemplate() * origin;
    if (reach < (last ? kSettledAtLast : kSettled)) return last ? best : NccCandidate{pose, score};
  }
  return best;
}

void ListPixels(const NccTemplateOptions& options, NccLevel& level) {
  const cv::Mat_<uchar> grey = level.grey;
  const cv::Mat_<uchar> mask = level.mask;
  const auto used = [&](cv::Point at) {
    return cv::Rect({}, mask.size()).contains(at) && mask(at);
  };
  // Twice the slope, from one side alone at the mask's edge.
  const auto slope = [&](cv::Point at, cv::Point step) {
    const bool ahead = used(at + step);
    const bool behind = used(at - step);
    return (grey(ahead ? at + step : at) - grey(behind ? at - step : at)) *
           (ahead && behind ? 1 : 2);
  };

  level.origin = {grey.cols / 2, grey.rows / 2};
  kernel::PixelList& list = level.list;
  const std::array columns = {&list.x, &list.y, &list.value, &list.slope_x, &list.slope_y};
  for (auto* column : columns) column->resize(static_cast<size_t>(level.count) + kernel::kSlack);
  cv::Matx66d gram;
  for (cv::Point at; at.y < grey.rows; ++at.y) {
    for (at.x = 0; at.x < grey.cols; ++at.x) {
      if (!mask(at)) continue;
      const std::array items = {at.x - level.origin.x, at.y - level.origin.y,
                                grey(at) - cvRound(level.mean), slope(at, {1, 0}),
                                slope(at, {0, 1})};
      for (size_t i = 0; i < items.size(); ++i)
        (*columns[i])[list.count] = static_cast<std::int16_t>(items[i]);
      ++list.count;
      // A term that the options do not allow is 0, and so takes no part in the fit.
      const auto [x, y, value, dx, dy] = items;
      const cv::Vec6d terms(1, value, dx, dy, options.max_angle_deg > 0 ? dx * y - dy * x : 0,
                            options.min_scale < options.max_scale ? dx * x + dy * y : 0);
      gram += terms * terms.t();
    }
  }
  // Damping keeps still what the template cannot tell, such as a shift along a straight edge.
  const double slopes = 1e-3 * (gram(2, 2) + gram(3, 3));
  for (int i = 2; i < 6; ++i)
    gram(i, i) += gram(i, i) > 0 ? slopes * (i < 4 ? 1 : level.center.dot(level.center) / 10) : 0;
  cv::invert(gram, level.fit, cv::DECOMP_SVD);
}

}  // namespace

void PrepareRefinement(NccTemplate::Data& data) {
  for (NccLevel& level : data.levels) {
    if (data.upright()) {
      level.less_128 = cv::Mat::zeros(level.mask.rows, static_cast<int>(level.mask.step), CV_8S);
      level.grey.convertTo(level.less_128.colRange(0, level.grey.cols), CV_8S, 1, -128);
    } else {
      ListPixels(data.options, level);
    }
  }
}

NccCandidate Refine(const NccTemplate::Data& data, int level, std::span<const cv::Mat> pyramid,
                    const NccPose& pose, bool last) {
  return data.upright() ? Climb(data.levels[level], pyramid[level], 1 << level, pose)
                        : Align(data, level, pyramid, pose, last);
}

}  // namespace beltwatch
