#include "beltwatch/dataset/check_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "beltwatch/dataset/html.h"
#include "beltwatch/dataset/plot.h"
#include "beltwatch/imaging/colour.h"
#include "beltwatch/media/picture.h"

namespace beltwatch {
namespace {

constexpr size_t kPictures = 18;
constexpr size_t kMaxLeaks = 6;
constexpr size_t kMaxProblems = 500;
constexpr size_t kMaxSeries = 8;

std::string SamplePicture(const Dataset& dataset, size_t index) {
  const Sample& sample = dataset.samples[index];
  std::vector<HtmlBox> boxes;
  boxes.reserve(sample.labels.size());
  for (const auto& [id, box, crowd] : sample.labels) {
    boxes.push_back({box, dataset.classes[id], static_cast<size_t>(id), crowd});
  }
  const std::string split =
      sample.split == Split::kNone ? "" : fmt::format(", {}", SplitName(sample.split));
  return HtmlPicture(ToRgb(ReadPicture(sample.picture)), boxes,
                     fmt::format("{} ({}x{}{})", sample.picture.filename().string(),
                                 sample.size.width, sample.size.height, split));
}

// One picture of each class, as far as there is room, and then an even spread.
std::string Gallery(const Dataset& dataset) {
  std::set<size_t> chosen;
  std::set<int> shown;
  for (size_t i = 0; i < dataset.samples.size() && chosen.size() < kPictures / 2; ++i) {
    for (const Label& label : dataset.samples[i].labels) {
      if (shown.insert(label.class_id).second) chosen.insert(i);
    }
  }
  const size_t spread = kPictures - chosen.size();
  for (size_t i = 0; i < spread; ++i)
    chosen.insert((2 * i + 1) * dataset.samples.size() / (2 * spread));
  std::vector<std::string> pictures;
  pictures.reserve(chosen.size());
  for (const size_t index : chosen) pictures.push_back(SamplePicture(dataset, index));
  return HtmlGrid(pictures);
}

std::string SizePlots(const Dataset& dataset) {
  // Past the number of colours, classes could not be told apart.
  const bool by_class = dataset.classes.size() <= kMaxSeries;
  std::vector<Series> sizes(by_class ? dataset.classes.size() : 1, {.mark = Mark::kDots});
  for (size_t id = 0; by_class && id < sizes.size(); ++id) sizes[id].name = dataset.classes[id];
  std::vector<Series> places = sizes;
  std::vector<double> short_sides;
  std::vector<double> counts;
  for (const Sample& sample : dataset.samples) {
    counts.push_back(static_cast<double>(sample.labels.size()));
    const cv::Size2d size = sample.size;
    for (const auto& [id, box, crowd] : sample.labels) {
      const size_t series = by_class ? id : 0;
      sizes[series].points.emplace_back(box.width(), box.height());
      places[series].points.emplace_back(box.center().x / size.width,
                                         1 - box.center().y / size.height);
      short_sides.push_back(std::min(box.width(), box.height()));
    }
  }
  return HtmlGrid({
      Plot({"Box sizes", {"width, pixels", 0}, {"height, pixels", 0}}, sizes),
      Histogram({"Shorter side of a box", {"pixels", 0}, {"boxes"}}, short_sides),
      Plot({"Box centres", {"from the left", 0, 1}, {"from the bottom", 0, 1}}, places),
      Histogram({"Boxes in a picture", {"boxes", -0.5}, {"pictures"}}, counts),
  });
}

std::string ProblemTable(std::vector<Problem> problems) {
  std::ranges::stable_sort(problems, {}, &Problem::repaired);
  std::vector<std::vector<std::string>> rows = {{"File", "Line", "Problem", "Repaired"}};
  for (size_t i = 0; i < std::min(problems.size(), kMaxProblems); ++i) {
    const auto& [file, line, message, repaired] = problems[i];
    rows.push_back({file, line > 0 ? std::to_string(line) : "", message, repaired ? "yes" : "no"});
  }
  if (problems.size() <= kMaxProblems) return HtmlTable(rows);
  return HtmlTable(rows) + HtmlParagraph(fmt::format("And {} more, which the command lists.",
                                                     problems.size() - kMaxProblems));
}

}  // namespace

std::string CheckReport(std::string_view name, const Dataset& dataset,
                        const std::vector<Leak>& leaks) {
  std::string body = HtmlParagraph(Verdict(dataset.problems)) + HtmlTable(CountTable(dataset));
  if (!dataset.samples.empty()) {
    body += HtmlHeading("Sizes and places") + SizePlots(dataset);
    body += HtmlHeading("Sample pictures") + Gallery(dataset);
  }
  if (!leaks.empty()) body += HtmlHeading("Near-duplicates across splits");
  for (size_t i = 0; i < std::min(leaks.size(), kMaxLeaks); ++i) {
    body += HtmlGrid(
        {SamplePicture(dataset, leaks[i].original), SamplePicture(dataset, leaks[i].sample)});
  }
  if (!dataset.problems.empty()) body += HtmlHeading("Problems") + ProblemTable(dataset.problems);
  return HtmlPage(fmt::format("Dataset {}", name), body);
}

}  // namespace beltwatch
