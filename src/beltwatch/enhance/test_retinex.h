#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <opencv2/imgproc.hpp>

#include "beltwatch/enhance/retinex.h"

// The Retinex formulas step by step on OpenCV, for the tests and the benchmark to compare with.
namespace beltwatch {

inline cv::Mat ExactBlur(const cv::Mat& picture, double sigma) {
  cv::Mat blurred;
  cv::GaussianBlur(picture, blurred, {}, sigma, sigma, cv::BORDER_REFLECT);
  return blurred;
}

// Without denoising. The sigmas must be filled in.
inline cv::Mat PlainRetinex(
    const cv::Mat& rgb, const RetinexOptions& options,
    const std::function<cv::Mat(const cv::Mat&, double)>& blur = ExactBlur) {
  cv::Mat picture;
  rgb.convertTo(picture, CV_32F);

  cv::Mat log_light = cv::Mat::zeros(rgb.size(), CV_32FC3);
  double total = 0;
  for (int i = 0; i < std::ssize(options.sigmas); ++i) {
    cv::Mat light = blur(picture, options.sigmas[i]);
    const bool adaptive = options.variant == RetinexVariant::kAdaptiveMsr;
    const double weight = adaptive ? std::exp(cv::mean(light)[i] / options.temperature) : 1;
    total += weight;
    light += cv::Scalar::all(4);
    cv::log(light, light);
    cv::addWeighted(log_light, 1 - weight / total, light, weight / total, 0, log_light);
  }

  cv::Mat out;
  log_light *= -1;
  cv::exp(log_light, out);
  cv::multiply(picture, out, out);
  cv::sqrt(out, out);
  if (options.variant == RetinexVariant::kMsrcr) {
    picture += cv::Scalar::all(1);
    cv::Mat factor;
    cv::transform(picture, factor, cv::Matx33f::ones());
    cv::divide(picture, factor, factor, 125);
    cv::log(factor, factor);
    cv::multiply(out, factor, out, 1 / std::log(125.0 / 3));
  }
  const cv::Scalar mean = cv::mean(rgb);
  out.convertTo(out, CV_8U, std::max(144.0, (mean[0] + mean[1] + mean[2]) / 3 + 2));
  return out;
}

}  // namespace beltwatch
