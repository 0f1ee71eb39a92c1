#include "beltwatch/evaluate/picture_scores.h"

#include <algorithm>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "beltwatch/core/error.h"
#include "beltwatch/core/parallel.h"
#include "beltwatch/enhance/kind_enhancer.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/media/picture.h"

namespace beltwatch {
namespace {

double MeanLevel(const cv::Mat& picture) { return cv::mean(picture.reshape(1))[0]; }

cv::Mat Aided(const Enhancer& enhancer, const cv::Mat& dark, const cv::Mat& bright,
              const cv::Mat& unaided) {
  if (const auto* kind = dynamic_cast<const KindEnhancer*>(&enhancer))
    return kind->EnhanceToward(dark, bright);
  return unaided * (MeanLevel(bright) / std::max(MeanLevel(unaided), 1e-3));
}

}  // namespace

double Psnr(const cv::Mat& a, const cv::Mat& b) { return std::min(cv::PSNR(a, b), 100.0); }

double Ssim(const cv::Mat& a, const cv::Mat& b) {
  constexpr double kC1 = 0.01 * 0.01;
  constexpr double kC2 = 0.03 * 0.03;
  const int reach = std::min({5, (a.cols - 1) / 2, (a.rows - 1) / 2});
  const auto mean = [&](const cv::Mat& values) {
    cv::Mat blurred;
    cv::GaussianBlur(values, blurred, {2 * reach + 1, 2 * reach + 1}, 1.5);
    return blurred(cv::Rect(reach, reach, a.cols - 2 * reach, a.rows - 2 * reach));
  };
  double sum = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const auto plane = [&](const cv::Mat& picture) {
      cv::Mat values;
      cv::extractChannel(picture, values, channel);
      values.convertTo(values, CV_32F, 1.0 / 255);
      return values;
    };
    const cv::Mat x = plane(a);
    const cv::Mat y = plane(b);
    const cv::Mat mean_x = mean(x);
    const cv::Mat mean_y = mean(y);
    const cv::Mat product = mean_x.mul(mean_y);
    const cv::Mat squares = mean_x.mul(mean_x) + mean_y.mul(mean_y);
    const cv::Mat levels = (2 * product + kC1) / (squares + kC1);
    const cv::Mat structure =
        (2 * (mean(x.mul(y)) - product) + kC2) / (mean(x.mul(x) + y.mul(y)) - squares + kC2);
    sum += cv::mean(levels.mul(structure))[0];
  }
  return sum / 3;
}

EnhancerScores ScoreEnhancer(const Enhancer& enhancer, const std::vector<PairFiles>& pairs,
                             int threads, const ProgressCallback& on_progress) {
  struct Trial {
    Likeness unaided;
    Likeness aided;
    std::string error;
  };
  std::vector<Trial> trials(pairs.size());
  std::mutex mutex;
  double done = 0;
  const auto try_pair = [&](size_t i) {
    try {
      const cv::Mat dark = ToRgb(ReadPicture(pairs[i].dark));
      const cv::Mat bright = ToRgb(ReadPicture(pairs[i].bright));
      const cv::Mat unaided = enhancer.Enhance(dark);
      const cv::Mat aided = Aided(enhancer, dark, bright, unaided);
      trials[i] = {{Psnr(unaided, bright), Ssim(unaided, bright)},
                   {Psnr(aided, bright), Ssim(aided, bright)}};
    } catch (const Error& error) {
      trials[i].error = error.what();
    }
    const std::scoped_lock lock(mutex);
    if (on_progress) on_progress(++done / static_cast<double>(pairs.size()));
  };
  ParallelFor(pairs.size(), try_pair, threads);

  EnhancerScores scores;
  const auto add = [&](Likeness& mean, const Likeness& one) {
    mean.psnr += (one.psnr - mean.psnr) / static_cast<double>(scores.pairs);
    mean.ssim += (one.ssim - mean.ssim) / static_cast<double>(scores.pairs);
  };
  for (const Trial& trial : trials) {
    if (!trial.error.empty()) {
      scores.errors.push_back(trial.error);
      continue;
    }
    ++scores.pairs;
    add(scores.unaided, trial.unaided);
    add(scores.aided, trial.aided);
  }
  return scores;
}

}  // namespace beltwatch
