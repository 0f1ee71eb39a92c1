#include "beltwatch/cli/scores_output.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace beltwatch {
namespace {

template <typename Scores>
Json Figures(const Scores& scores) {
  return {{"ap50", NumberOrNull(scores.ap50, 5)},
          {"ap50_95", NumberOrNull(scores.ap50_95, 5)},
          {"precision", NumberOrNull(scores.tally.precision(), 5)},
          {"recall", NumberOrNull(scores.tally.recall(), 5)},
          {"boxes", scores.tally.truths},
          {"false_boxes", scores.tally.false_boxes}};
}

std::string Cell(const std::optional<double>& value) {
  return value ? fmt::format("{:.3f}", *value) : "-";
}

constexpr std::string_view kRow = "{:<16} {:>7} {:>7} {:>8} {:>10} {:>7} {:>6}";

template <typename Scores>
void PrintRow(std::string_view name, const Scores& scores) {
  PrintLine(fmt::format(kRow, name, scores.tally.truths, Cell(scores.ap50), Cell(scores.ap50_95),
                        Cell(scores.tally.precision()), Cell(scores.tally.recall()),
                        scores.tally.false_boxes));
}

}  // namespace

Json ScoresJson(const BoxScores& scores) {
  Json json = Figures(scores);
  json["threshold"] = Rounded(scores.threshold, 4);
  json["classes"] = Json::object();
  for (const ClassScores& one : scores.classes) json["classes"][one.name] = Figures(one);
  return json;
}

void PrintScoresTable(const BoxScores& scores) {
  PrintLine(fmt::format(kRow, "class", "boxes", "AP50", "AP50-95", "precision", "recall", "false"));
  for (const ClassScores& one : scores.classes) {
    if (one.tally.truths + one.tally.false_boxes > 0) PrintRow(one.name, one);
  }
  PrintRow("all", scores);
  PrintLine(fmt::format("The last three columns count scores from {:.2f} up.", scores.threshold));
}

}  // namespace beltwatch
