#pragma once

#include <cstdint>
#include <opencv2/imgproc.hpp>

namespace beltwatch {

// A seeded 8-bit picture with detail at every scale, as photographs have, spanning 0 to 255.
inline cv::Mat CloudPicture(cv::Size size, std::uint64_t seed, int channels = 1) {
  cv::RNG random(seed);
  cv::Mat sum = cv::Mat::zeros(1, 1, CV_32FC(channels));
  for (int shift = 7; shift >= 1; --shift) {
    cv::Mat noise((size.height >> shift) + 2, (size.width >> shift) + 2, sum.type());
    random.fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(shift));
    cv::resize(sum, sum, noise.size(), 0, 0, cv::INTER_CUBIC);
    sum += noise;
  }
  cv::resize(sum, sum, size, 0, 0, cv::INTER_CUBIC);
  cv::normalize(sum.reshape(1), sum, 0, 255, cv::NORM_MINMAX, CV_8U);
  return sum.reshape(channels);
}

}  // namespace beltwatch
