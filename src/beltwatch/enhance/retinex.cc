#include "beltwatch/enhance/retinex.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "beltwatch/core/error.h"
#include "beltwatch/imaging/retinex_kernel.h"

namespace beltwatch {
namespace {

constexpr float kMinSigma = 4;
constexpr float kMaxSigma = 10'000;
constexpr size_t kMaxScales = 8;

// Added to the light, in grey levels. It bounds the gain where there is only noise.
constexpr double kLightFloor = 4;
// What a pixel as bright as its surroundings becomes.
constexpr double kMidGrey = 144;
// The light is worked out on a grid of cells, this many to a sigma.
constexpr double kCellsPerSigma = 1.875;
// Wide blurs get more, which costs little, since their errors cover more of the picture.
constexpr double kCellsPerWideSigma = 3;
// Along each side. In a small picture a few cells would be much of the whole.
constexpr int kFewestCells = 40;
constexpr int kFewestWideCells = 12;

// Where the cells along one side begin and end. They differ in size by a pixel at most, so that
// the grid ends where the picture does.
std::vector<int> CellEdges(int pixels, double sigma) {
  const int side = std::clamp(std::min(cvFloor(sigma / kCellsPerSigma), pixels / kFewestCells), 1,
                              kernel::kMaxCellSide);
  const int cells = (pixels + side - 1) / side;
  std::vector<int> edges(cells + 1);
  for (int i = 0; i <= cells; ++i) edges[i] = cvRound(1.0 * i * pixels / cells);
  return edges;
}

struct CellGrid {
  std::vector<int> columns;
  std::vector<int> rows;
};

cv::Mat CellMeans(const cv::Mat& rgb, const CellGrid& cells) {
  const auto& [columns, rows] = cells;
  const cv::Size grid(static_cast<int>(columns.size()) - 1, static_cast<int>(rows.size()) - 1);
  std::vector<std::uint16_t> scratch(size_t{3} * rgb.cols + kernel::kSlack);
  cv::Mat means(grid.height + 1, grid.width, CV_32FC3);  // The last row takes the overrun.
  for (int y = 0; y < grid.height; ++y) {
    kernel::AverageCells(rgb.ptr(rows[y]), rgb.step, rows[y + 1] - rows[y], columns, scratch.data(),
                         means.ptr<float>(y));
  }
  means.pop_back();
  return means;
}

// The Gaussian, in cells, that is left to do along one side: averaging into cells and
// interpolating between them have together a variance of a quarter of a cell squared.
double SigmaInCells(double sigma, int pixels, int cells) {
  const double side = 1.0 * pixels / cells;
  const double left = std::sqrt(std::max(sigma * sigma - (side * side - 1) / 4, 1.0)) / side;
  return std::min(left, 2.0 * cells);  // Any wider is as flat, between mirrored borders.
}

// log(F * S + kLightFloor), on the grid of `means`.
cv::Mat LogLight(const cv::Mat& means, cv::Size picture, double sigma) {
  const auto cells = [&](int pixels, int most) {
    return std::min(std::max(cvCeil(pixels * kCellsPerWideSigma / sigma), kFewestWideCells), most);
  };
  cv::Mat coarse;
  cv::resize(means, coarse, {cells(picture.width, means.cols), cells(picture.height, means.rows)},
             0, 0, cv::INTER_AREA);
  cv::Mat light;
  cv::GaussianBlur(coarse, light, {}, SigmaInCells(sigma, picture.width, coarse.cols),
                   SigmaInCells(sigma, picture.height, coarse.rows), cv::BORDER_REFLECT);
  light += cv::Scalar::all(kLightFloor);
  cv::log(light, light);
  cv::resize(light, light, means.size());
  return light;
}

// A blur between mirrored borders keeps the mean, so the paper's mean of colour i blurred at scale
// i is just that colour's mean.
std::vector<double> ScaleWeights(const RetinexOptions& options, const cv::Scalar& mean) {
  std::vector<double> weights(options.sigmas.size(), 1);
  if (options.variant == RetinexVariant::kAdaptiveMsr) {
    const double largest = std::max({mean[0], mean[1], mean[2]});
    for (int i = 0; i < 3; ++i) weights[i] = std::exp((mean[i] - largest) / options.temperature);
  }
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

// What multiplies the root of each pixel: the output's level over the root of the light.
cv::Mat CellGains(const cv::Mat& means, cv::Size picture, const RetinexOptions& options) {
  const cv::Scalar mean = cv::mean(means);
  const std::vector<double> weights = ScaleWeights(options, mean);
  // A picture that is already brighter than kMidGrey keeps its level, and white stays white.
  const double level = std::max(kMidGrey, (mean[0] + mean[1] + mean[2]) / 3 + kLightFloor / 2);
  cv::Mat gains(means.size(), CV_32FC3, cv::Scalar::all(std::log(level)));
  for (size_t i = 0; i < weights.size(); ++i)
    cv::scaleAdd(LogLight(means, picture, options.sigmas[i]), -weights[i] / 2, gains, gains);
  cv::exp(gains, gains);
  return gains;
}

// For each pixel along one side, the cell whose centre is before it and how far on it lies.
struct Interpolation {
  explicit Interpolation(const std::vector<int>& edges) {
    const auto centre = [&](int cell) {
      return static_cast<float>(edges[cell] + edges[cell + 1] - 1) / 2;
    };
    const int last = static_cast<int>(edges.size()) - 2;
    for (int i = 0, cell = 0; i < edges.back() + kernel::kSlack; ++i) {
      const auto at = static_cast<float>(i);
      if (cell < last && at >= centre(cell + 1)) ++cell;
      before.push_back(cell);
      share.push_back(
          cell == last ? 0 : std::max(at - centre(cell), 0.0F) / (centre(cell + 1) - centre(cell)));
    }
  }

  std::vector<std::int32_t> before;
  std::vector<float> share;
};

cv::Mat Relight(const cv::Mat& rgb, const CellGrid& grid, const cv::Mat& gains,
                bool restore_colour) {
  const Interpolation across(grid.columns);
  const Interpolation down(grid.rows);
  std::vector<float> cells(gains.cols + kernel::kSlack);
  cv::Mat widened(6, rgb.cols + kernel::kSlack, CV_32F);  // Three colours of two rows of cells.
  const auto widen = [&](int row) {
    std::array<const float*, 3> colours{};
    const auto* source = gains.ptr<cv::Vec3f>(std::min(row, gains.rows - 1));
    for (int c = 0; c < 3; ++c) {
      for (int x = 0; x < gains.cols; ++x) cells[x] = source[x][c];
      auto* wide = widened.ptr<float>(row % 2 * 3 + c);
      kernel::WidenRow(cells.data(), across.before.data(), across.share.data(), rgb.cols, wide);
      colours[c] = wide;
    }
    return colours;
  };

  cv::Mat out(rgb.size(), CV_8UC3);
  kernel::GainRows rows{widen(0), widen(1), 0};
  for (int y = 0; y < rgb.rows; ++y) {
    if (y > 0 && down.before[y] != down.before[y - 1])
      rows.upper = std::exchange(rows.lower, widen(down.before[y] + 1));
    rows.share = down.share[y];
    kernel::RelightRow(rgb.ptr(y), rows, restore_colour, rgb.cols, out.ptr(y));
  }
  return out;
}

}  // namespace

std::optional<RetinexOptions> RetinexNamed(std::string_view name) {
  if (name == "ssr") return RetinexOptions{RetinexVariant::kSsr};
  if (name == "msr") return RetinexOptions{RetinexVariant::kMsr};
  if (name == "msrcr") return RetinexOptions{RetinexVariant::kMsrcr};
  if (name == "adaptive-msr") return RetinexOptions{RetinexVariant::kAdaptiveMsr};
  return std::nullopt;
}

RetinexEnhancer::RetinexEnhancer(RetinexOptions options) : options_(std::move(options)) {
  std::vector<float>& sigmas = options_.sigmas;
  const bool single = options_.variant == RetinexVariant::kSsr;
  if (sigmas.empty()) sigmas = single ? std::vector<float>{80} : std::vector<float>{15, 80, 250};
  if (single && sigmas.size() != 1) throw Error("ssr takes one sigma, not {}", sigmas.size());
  if (options_.variant == RetinexVariant::kAdaptiveMsr && sigmas.size() != 3)
    throw Error("adaptive-msr takes three sigmas, one for each colour, not {}", sigmas.size());
  if (sigmas.size() > kMaxScales)
    throw Error("Retinex takes at most {} sigmas, not {}", kMaxScales, sigmas.size());
  for (const float sigma : sigmas) {
    if (!(sigma >= kMinSigma && sigma <= kMaxSigma))
      throw Error("sigma is {}; it must be from {} to {} pixels", sigma, kMinSigma, kMaxSigma);
  }
  if (!(options_.temperature > 0))
    throw Error("temperature is {}; it must be above 0", options_.temperature);
}

cv::Mat RetinexEnhancer::Enhance(const cv::Mat& rgb) const {
  CV_Assert(rgb.type() == CV_8UC3 && !rgb.empty());
  cv::Mat denoised;
  if (options_.denoise)
    cv::GaussianBlur(rgb, denoised, {3, 3}, 0, 0, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  const cv::Mat& picture = options_.denoise ? denoised : rgb;

  const float narrowest = std::ranges::min(options_.sigmas);
  const CellGrid grid{CellEdges(rgb.cols, narrowest), CellEdges(rgb.rows, narrowest)};
  return Relight(picture, grid, CellGains(CellMeans(picture, grid), rgb.size(), options_),
                 options_.variant == RetinexVariant::kMsrcr);
}

}  // namespace beltwatch
