// Times and scores the matcher on the belt-stones folder given, and prints JSON lines.

#include <fmt/ranges.h>

#include <opencv2/imgproc.hpp>

#include "beltwatch/detect/test_stones.h"
#include "cpu_time.h"

namespace beltwatch {
namespace {

cv::Point BestCorner(const cv::Mat& picture, const cv::Mat& patch) {
  cv::Mat scores;
  cv::matchTemplate(picture, patch, scores, cv::TM_CCOEFF_NORMED);
  cv::Point best;
  cv::minMaxLoc(scores, nullptr, nullptr, nullptr, &best);
  return best;
}

// Follows the one best place of the coarsest level, looking 2 pixels each way at each finer one.
cv::Point PlainPyramid(const cv::Mat& picture, const std::vector<cv::Mat>& patches) {
  const int top = static_cast<int>(patches.size()) - 1;
  std::vector<cv::Mat> pictures;
  cv::buildPyramid(picture, pictures, top);
  cv::Point corner = BestCorner(pictures[top], patches[top]);
  for (int i = top - 1; i >= 0; --i) {
    const cv::Rect near =
        cv::Rect(2 * corner - cv::Point(2, 2), patches[i].size() + cv::Size(4, 4)) &
        cv::Rect({}, pictures[i].size());
    corner = near.tl() + BestCorner(pictures[i](near), patches[i]);
  }
  return corner;
}

double MatchMs(const cv::Mat& picture, std::span<const NccTemplate> templates,
               const MatchOptions& options) {
  return CpuMs(5, [&] { FindMatches(picture, templates, options); });
}

// Means over several stones, each with a template of a quarter of the picture's side.
void CompareWithOpenCv(const std::vector<LabelledStone>& stones, int side) {
  constexpr int kStones = 8;
  std::array<double, 4> ms{};
  int found = 0;
  for (int i = 0; i < kStones; ++i) {
    const LabelledStone& stone = stones[i * stones.size() / kStones];
    cv::Mat picture;
    cv::resize(stone.frame, picture, {side, side}, 0, 0, cv::INTER_CUBIC);
    const cv::Point middle = (stone.box.tl() + stone.box.br()) * side / (2 * stone.frame.cols);
    const auto start = [&](int at) { return std::clamp(at - side / 8, 8, side * 3 / 4 - 8); };
    const cv::Rect cut(start(middle.x), start(middle.y), side / 4, side / 4);
    const cv::Mat patch = picture(cut).clone();
    picture = DimmedAndNoised(picture, 4, i);

    const std::array upright = {NccTemplate(patch)};
    const std::array turning = {NccTemplate(patch, {}, {.max_angle_deg = 180})};
    std::vector<cv::Mat> patches;
    cv::buildPyramid(patch, patches, upright[0].levels() - 1);
    const Box box = FindMatches(picture, upright, {.max_matches = 1}).at(0).box;
    found += cv::norm(cv::Point2f(box.x1, box.y1) - cv::Point2f(cut.tl())) < 1;
    ms[0] += MatchMs(picture, upright, {.max_matches = 1}) / kStones;
    ms[1] += CpuMs(2, [&] { BestCorner(picture, patch); }) / kStones;
    ms[2] += CpuMs(3, [&] { PlainPyramid(picture, patches); }) / kStones;
    ms[3] += MatchMs(picture, turning, {.max_matches = 1}) / kStones;
  }
  fmt::print(R"({{"side": {}, "found": {}, "ms": {}, "opencv_ms": {}, "pyramid_ms": {}, )"
             R"("turning_ms": {}}})"
             "\n",
             side, 1.0 * found / kStones, ms[0], ms[1], ms[2], ms[3]);
}

// Twelve stones of other frames, as the template detector would try them on a belt view.
void TimeManyTemplates(const std::vector<LabelledStone>& stones, int side, float max_angle_deg) {
  std::vector<NccTemplate> templates;
  for (size_t i = 0; i < 12; ++i) {
    const LabelledStone& stone = stones[i * stones.size() / 12];
    cv::Mat patch;
    cv::resize(stone.frame(stone.box), patch, {side, side}, 0, 0, cv::INTER_AREA);
    templates.emplace_back(patch, cv::Mat(), NccTemplateOptions{max_angle_deg});
  }
  double ms = 0;
  for (const LabelledStone* stone : {&stones[3], &stones.back()})
    ms += MatchMs(stone->frame.rowRange(128, 512), templates, {.max_matches = 3}) / 2;
  fmt::print(R"({{"template_side": {}, "max_angle": {}, "ms": {}}})"
             "\n",
             side, max_angle_deg, ms);
}

// Depth 0 is the template's own choice. A stone too small for a depth is left out of it.
void ScoreDepth(const std::vector<TurnedStone>& whole, const std::vector<TurnedStone>& covered,
                int levels, size_t every) {
  int tried = 0;
  std::array<int, 3> found{};
  double ms = 0;
  for (size_t i = 0; i < whole.size(); i += every) {
    const cv::Mat& patch = whole[i].patch;
    if (levels > 0 && std::min(patch.cols, patch.rows) >> (levels - 1) < 3) continue;
    const std::array templates = {NccTemplate(patch, {}, {.max_angle_deg = 180, .levels = levels})};
    ms += CpuMs(1, [&] {
      found[0] += whole[i].IsFirstOf(FindMatches(whole[i].picture, templates, {.max_matches = 1}));
    });
    const auto matches = FindMatches(covered[i].picture, templates, {.max_matches = 1});
    found[1] += covered[i].IsFirstOf(matches);
    found[2] += covered[i].IsFirstOf(matches, 8);
    ++tried;
  }
  fmt::print(R"({{"levels": {}, "tried": {}, "found": [{}], "ms": {}}})"
             "\n",
             levels, tried, fmt::join(found, ", "), ms / tried);
}

}  // namespace
}  // namespace beltwatch

int main(int argc, char** argv) {
  using namespace beltwatch;
  if (argc != 2) return 2;
  cv::setNumThreads(0);
  const std::vector<LabelledStone> stones = ReadStones(argv[1], "val", 1);
  for (const int side : {640, 1280, 1920}) CompareWithOpenCv(stones, side);
  for (const int side : {24, 48, 96}) {
    for (const float max_angle_deg : {0.0F, 180.0F}) TimeManyTemplates(stones, side, max_angle_deg);
  }
  const std::vector<TurnedStone> whole = TurnStones(stones, 4);
  const std::vector<TurnedStone> covered = TurnStones(stones, 4, 0.2);
  // Shallow searches are slow, so they get fewer stones.
  for (const auto& [levels, every] : {std::pair(0, 1), {2, 70}, {3, 6}, {4, 1}, {5, 1}, {6, 1}})
    ScoreDepth(whole, covered, levels, every);
}
