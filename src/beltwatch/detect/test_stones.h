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
  cv::warpAffine(picture, out, matrix, picture.size(), cv::INTER_LINEAR, cv::BORDER_WRAP);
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

  // Within 2 pixels and 2 degrees.
  bool IsFirstOf(const std::vector<TemplateMatch>& matches) const {
    return !matches.empty() && cv::norm(matches[0].center - center) <= 2 &&
           std::abs(std::remainder(matches[0].angle_deg - angle_deg, 360)) <= 2;
  }
};

// Each stone's whole frame, turned by a random angle, moved, dimmed and noised.
inline std::vector<TurnedStone> TurnStones(const std::vector<LabelledStone>& stones, double noise) {
  Random random(1);
  std::vector<TurnedStone> trials;
  for (const auto& [frame, box] : stones) {
    const cv::Point2f to = cv::Point2f(frame.size() / 2) + cv::Point2f{random.Uniform(-60, 60), random.Uniform(-60, 60)};
    const float angle_deg = random.Uniform(-180, 180);
    trials.push_back({frame(box), DimmedAndNoised(Turned(frame, CenterOf(box), to, angle_deg), noise, trials.size()), to, angle_deg});
  }
  return trials;
}

}  // namespace beltwatch
