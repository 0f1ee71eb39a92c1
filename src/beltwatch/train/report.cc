#include "beltwatch/train/report.h"

#include <fmt/format.h>

#include "beltwatch/dataset/html.h"
#include "beltwatch/dataset/plot.h"
#include "beltwatch/evaluate/report.h"

namespace beltwatch {
namespace {

std::string Curves(const TrainSummary& summary) {
  std::vector<Series> losses = {{"box"}, {"objectness"}, {"class"}};
  std::vector<Series> scores = {{"AP50"}, {"AP50-95"}};
  for (const HistoryPoint& point : summary.run.history) {
    losses[0].points.emplace_back(point.epoch, point.losses.box);
    losses[1].points.emplace_back(point.epoch, point.losses.objectness);
    losses[2].points.emplace_back(point.epoch, point.losses.classes);
    if (point.ap50) scores[0].points.emplace_back(point.epoch, *point.ap50);
    if (point.ap50_95) scores[1].points.emplace_back(point.epoch, *point.ap50_95);
  }
  return HtmlGrid(
      {Plot({"Training loss", {"epoch", 0}, {"loss", 0}}, losses),
       Plot({"AP on a sample of the validation pictures", {"epoch", 0}, {"AP", 0, 1}}, scores)});
}

}  // namespace

std::string TrainingReport(const TrainSummary& summary, const std::string& model_name) {
  const DetectorModel& model = summary.model;
  const std::string overview = fmt::format(
      "{} parameters, trained on {} pictures in {:.1f} minutes. It runs in {}: AP50 is {} in float "
      "and {} in int8.",
      model.graph.ParameterCount(), summary.run.pictures, summary.run.elapsed.count() / 60,
      model.precision(), ScoreText(summary.float_ap50),
      summary.int8_ap50 ? ScoreText(summary.int8_ap50) : "untried");
  return HtmlPage("Training of " + model_name, HtmlParagraph(overview) + Curves(summary) +
                                                   ScoresHtml(summary.validation, summary.scores));
}

}  // namespace beltwatch
