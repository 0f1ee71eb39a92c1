#pragma once

#include <filesystem>
#include <fstream>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "beltwatch/core/random.h"
#include "beltwatch/detect/matcher.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/media/picture.h"

// Matching trials with known answers, for the tests and the benchmark.
namespace beltwatch {

struct LabelledStone {
  cv::Mat frame;  // Grey.
  cv::Rect box;
};

// The first stone of every so many frames of belt-stones.
inline std::vector<LabelledStone> ReadStones(const std::filesystem::path& folder,
                                             const std::string& split, size_t every) {
  std::vector<LabelledStone> stones;
  const std::vector<std::filesystem::path> frames = ListPictures(folder / "images" / split);
  for (size_t i = 0; i < frames.size(); i += every) {
    std::ifstream labels(folder / "labels" / split / (frames[i].stem().string() + ".txt"));
    double kind = 0, x = 0, y = 0, width = 0, height = 0;
    if (!(labels >> kind >> x >> y >> width >> height)) continue;
    cv::Mat grey;
    cv::cvtColor(ToRgb(ReadPicture(frames[i])), grey, cv::COLOR_RGB2GRAY);
    const cv::Rect box = cv::Rect2d((x - width / 2) * grey.cols, (y - height / 2) * grey.rows,
                                    width * grey.cols, height * grey.rows);
    stones.push_back({grey, box & cv::Rect({}, grey.size())});
  }
  return stones;
}

// At half the brightness, with Gaussian noise of so many grey levels.
inline cv::Mat DimmedAndNoised(const cv::Mat& grey, double noise, std::uint64_t seed) {
  cv::Mat grain(grey.size(), CV_32F);
  cv::RNG(seed + 1).fill(grain, cv::RNG::NORMAL, 0, noise);
  cv::Mat out;
  cv::addWeighted(grey, 0.5, grain, 1, 0, out, CV_8U);
  return out;
}

// `picture` turned anticlockwise and scaled about the point `from`, which lands on `to`.
inline cv::Mat Turned(const cv::Mat& picture, cv::Point2f from, cv::Point2f to, double angle_deg,
                      double scale = 1) {
  cv::Matx23d matrix = cv::getRotationMatrix2D_(from, angle_deg, scale);
  matrix(0, 2) += to.x - from.x;
  matrix(1, 2) += to.y - from.y;
  cv::Mat out;
  cv::warpAffine(picture, out, matrix, picture.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return out;
}

inline cv::Point2f CenterOf(const cv::Rect& box) {
  return cv::Point2f(box.tl() + box.br() - cv::Point(1, 1)) / 2;
}

struct TurnedStone {
  cv::Mat patch;
  cv::Mat picture;
  cv::Point2f center;
  float angle_deg;

  // Within so many pixels and degrees.
  bool IsFirstOf(const std::vector<TemplateMatch>& matches, double within = 2) const {
    return !matches.empty() && cv::norm(matches[0].center - center) <= within &&
           std::abs(std::remainder(matches[0].angle_deg - angle_deg, 360)) <= within;
  }
};

// Each stone is cut out, turned by a random angle and laid on another's frame, which is then dimmed
// and noised. A piece of a third frame may first hide a corner of it, `covered` of its area.
inline std::vector<TurnedStone> TurnStones(const std::vector<LabelledStone>& stones, double noise,
                                           double covered = 0) {
  Random random(1);
  std::vector<TurnedStone> trials;
  for (const auto& [frame, box] : stones) {
    const auto other = [&](size_t thirds) {
      return stones[(trials.size() + thirds * stones.size() / 3) % stones.size()].frame;
    };
    const cv::Point2f middle(frame.size() / 2);
    const cv::Point2f to = middle + cv::Point2f{random.Uniform(-60, 60), random.Uniform(-60, 60)};
    const float angle_deg = random.Uniform(-180, 180);
    cv::Mat stone = frame.clone();
    const cv::Size cover = cv::Size2d(box.size()) * std::sqrt(covered);
    if (covered > 0) other(2)({cv::Point(middle), cover}).copyTo(stone({box.tl(), cover}));
    cv::Mat cut = cv::Mat::zeros(frame.size(), CV_8U);
    cut(box) = 255;
    cv::Mat picture = other(1).clone();
    Turned(stone, CenterOf(box), to, angle_deg)
        .copyTo(picture, Turned(cut, CenterOf(box), to, angle_deg) > 127);
    trials.push_back({frame(box), DimmedAndNoised(picture, noise, trials.size()), to, angle_deg});
  }
  return trials;
}

}  // namespace beltwatch
