// Times the Retinex family on PICTURE at several sizes, and prints one JSON line for each.

#include <fmt/format.h>

#include "beltwatch/enhance/test_retinex.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/media/picture.h"
#include "cpu_time.h"

namespace beltwatch {
namespace {

// The usual shortcut: shrink until sigma is about 3 pixels, blur, and enlarge.
cv::Mat ShrunkenBlur(const cv::Mat& picture, double sigma) {
  const double factor = std::exp2(std::round(std::log2(3 / sigma)));
  cv::Mat small;
  cv::resize(picture, small, {}, factor, factor, cv::INTER_AREA);
  cv::Mat blurred;
  cv::resize(ExactBlur(small, sigma * factor), blurred, picture.size());
  return blurred;
}

double EnhanceMs(const cv::Mat& rgb, const RetinexOptions& options) {
  const RetinexEnhancer enhancer(options);
  return CpuMs(15, [&] { enhancer.Enhance(rgb); });
}

void Compare(const cv::Mat& rgb) {
  const RetinexEnhancer enhancer;
  cv::Mat exact;
  const double exact_ms = CpuMs(1, [&] { exact = PlainRetinex(rgb, enhancer.options()); });
  const double shrunken_ms = CpuMs(3, [&] { PlainRetinex(rgb, enhancer.options(), ShrunkenBlur); });
  fmt::print(R"({{"size": "{}x{}", "ms": {}, "exact_ms": {}, "shrunken_ms": {}, "db": {}, )",
             rgb.cols, rgb.rows, EnhanceMs(rgb, {}), exact_ms, shrunken_ms,
             cv::PSNR(enhancer.Enhance(rgb), exact));
  fmt::print(R"("others": {{"msrcr": {}, "denoised": {})", EnhanceMs(rgb, {RetinexVariant::kMsrcr}),
             EnhanceMs(rgb, {.denoise = true}));
  for (const float sigma : {4.0F, 8.0F, 15.0F, 80.0F, 250.0F, 2000.0F})
    fmt::print(R"(, "ssr {}": {})", sigma, EnhanceMs(rgb, {RetinexVariant::kSsr, {sigma}}));
  fmt::print("}}}}\n");
}

}  // namespace
}  // namespace beltwatch

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  cv::setNumThreads(0);
  const beltwatch::Frame frame = beltwatch::ReadPicture(argv[1]);
  for (const cv::Size size : {cv::Size(640, 384), {640, 640}, {1280, 1280}, {1920, 1920}})
    beltwatch::Compare(beltwatch::ToRgb(frame, size));
}
