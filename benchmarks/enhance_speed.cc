// Prints a JSON line for each enhancer and size: the CPU time of one call on one core.
// Usage: enhance_speed PEER.onnx
#include <fmt/format.h>

#include <opencv2/core.hpp>

#include "beltwatch/core/files.h"
#include "beltwatch/enhance/load_enhancer.h"
#include "beltwatch/enhance/make_enhancer.h"
#include "beltwatch/enhance/planes.h"
#include "cpu_time.h"

namespace beltwatch {
namespace {

cv::Mat DarkNoise(cv::Size size) {
  cv::Mat rgb(size, CV_8UC3);
  cv::RNG(1).fill(rgb, cv::RNG::UNIFORM, 0, 40);
  return rgb;
}

void Print(std::string_view method, cv::Size size, double ms) {
  fmt::println(R"({{"method": "{}", "width": {}, "height": {}, "ms": {:.2f}}})", method, size.width,
               size.height, ms);
}

void Run(const std::filesystem::path& peer_model) {
  cv::setNumThreads(0);
  const cv::Size lol(600, 400);
  // The peer's network alone, on the same engine; ours are timed from bytes to bytes.
  const Engine peer(ReadFile(peer_model, 1 << 24));
  const std::array planes = {ToPlanes(DarkNoise(lol), {{}, lol})};
  Print("peer", lol, CpuMs(9, [&] { peer.Run(planes); }));

  for (const std::string_view name : kEnhancerNames) {
    const auto enhancer = MakeEnhancer(std::string(name));
    std::vector sizes = {lol};
    if (name == "live") sizes.insert(sizes.end(), {{1920, 1080}, {3840, 2160}});
    for (const cv::Size size : sizes) {
      const cv::Mat rgb = DarkNoise(size);
      Print(name, size, CpuMs(name.starts_with("kind") ? 3 : 9, [&] { enhancer->Enhance(rgb); }));
    }
  }
}

}  // namespace
}  // namespace beltwatch

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  beltwatch::Run(argv[1]);
}
