// Prints the mean PSNR of each Retinex variant and temperature on the pairs in FOLDER/low and
// FOLDER/high.

#include <fmt/format.h>

#include <opencv2/core.hpp>

#include "beltwatch/enhance/retinex.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/media/picture.h"

int main(int argc, char** argv) {
  using namespace beltwatch;
  if (argc != 2) return 2;
  cv::setNumThreads(0);
  struct Trial {
    std::string name;
    RetinexOptions options;
    double total_db = 0;
  };
  std::vector<Trial> trials;
  for (const char* name : {"ssr", "msr", "msrcr"}) trials.push_back({name, *RetinexNamed(name)});
  for (const float temperature : {1.0F, 4.0F, 16.0F, 32.0F, 255.0F})
    trials.push_back(
        {fmt::format("adaptive-msr at {}", temperature), {.temperature = temperature}});
  trials.push_back({"adaptive-msr, denoised", {.denoise = true}});
  trials.push_back({"ssr, sigma 250", {RetinexVariant::kSsr, {250}}});

  const std::filesystem::path folder = argv[1];
  const std::vector<std::filesystem::path> pictures = ListPictures(folder / "low");
  for (const std::filesystem::path& path : pictures) {
    const cv::Mat low = ToRgb(ReadPicture(path));
    const cv::Mat high = ToRgb(ReadPicture(folder / "high" / path.filename()));
    for (Trial& trial : trials)
      trial.total_db += cv::PSNR(RetinexEnhancer(trial.options).Enhance(low), high);
  }
  for (const Trial& trial : trials)
    fmt::print("{:24}{:.2f} dB\n", trial.name,
               trial.total_db / static_cast<double>(pictures.size()));
}
