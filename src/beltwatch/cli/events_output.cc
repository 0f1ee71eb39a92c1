#include "beltwatch/cli/events_output.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace beltwatch {
namespace {

Json TallyJson(const EventTally& tally) {
  return {{"passes", tally.passes},
          {"found", tally.found},
          {"once", tally.once},
          {"wrong_class", tally.wrong_class},
          {"duplicates", tally.duplicates},
          {"false_alarms", tally.false_alarms},
          {"watched_s", Rounded(tally.hours.watched.count(), 3)},
          {"running_s", Rounded(tally.hours.running.count(), 3)},
          {"recall", EstimateJson(tally.recall())},
          {"exactly_once", EstimateJson(tally.once_share())},
          {"false_alarms_per_hour", EstimateJson(tally.false_per_hour())},
          {"delay_s", EstimateJson(EstimateMedian(tally.delays_s))},
          {"confirmation_s", EstimateJson(EstimateMedian(tally.confirmations_s))},
          {"size_error", EstimateJson(EstimateMedian(tally.size_errors))}};
}

Json FindingJson(const Recording& recording, const Finding& finding) {
  Json json = {{"verdict", VerdictName(finding.verdict)}, {"pass", nullptr}, {"event", nullptr}};
  if (finding.pass) {
    const TruePass& pass = recording.passes[*finding.pass];
    json["pass"] = {{"class", recording.classes[pass.class_id]},
                    {"time_s", Rounded(pass.time.count(), 3)},
                    {"size_mm", NumberOrNull(pass.size_mm, 0)}};
  }
  if (finding.event) {
    const Event& event = recording.events[*finding.event];
    json["event"] = {{"class", recording.classes[event.class_id]},
                     {"first_s", Rounded(event.first_time.count(), 3)},
                     {"confirmed_s", Rounded(event.confirmed_time.count(), 3)},
                     {"last_s", Rounded(event.last_time.count(), 3)},
                     {"score", Rounded(event.score, 4)},
                     {"box", BoxJson(event.box)},
                     {"size_mm", NumberOrNull(event.size_mm, 0)},
                     {"wedged", event.wedged}};
  }
  return json;
}

}  // namespace

Json EstimateJson(const Estimate& estimate) {
  return {{"value", NumberOrNull(estimate.value, 6)},
          {"low", NumberOrNull(estimate.low, 6)},
          {"high", NumberOrNull(estimate.high, 6)}};
}

Json AcceptanceJson(std::span<const Recording> recordings) {
  Json json = TallyJson(TallyEvents(recordings));
  json["confidence"] = kConfidence;
  json["classes"] = Json::object();
  const std::vector<std::string>& classes = recordings.front().classes;
  for (int id = 0; id < std::ssize(classes); ++id) {
    json["classes"][classes[id]] = TallyJson(TallyEvents(recordings, id));
  }
  for (const Recording& recording : recordings) {
    Json one = {{"source", recording.name},
                {"set_speed_m_per_s", NumberOrNull(recording.set_speed_m_per_s, 3)},
                {"speed_m_per_s", NumberOrNull(recording.hours.speed_m_per_s(), 3)},
                {"wedge_warnings", recording.wedge_warnings}};
    one.update(TallyJson(TallyEvents({&recording, 1})));
    one["findings"] = Json::array();
    for (const Finding& finding : JudgeEvents(recording)) {
      one["findings"].push_back(FindingJson(recording, finding));
    }
    json["footage"].push_back(std::move(one));
  }
  return json;
}

void PrintRows(const TextRows& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const std::vector<std::string>& row : rows) {
    std::string line = fmt::format("{:<{}}", row[0], widths[0]);
    for (size_t i = 1; i < row.size(); ++i) line += fmt::format("  {:>{}}", row[i], widths[i]);
    PrintLine(line);
  }
}

void PrintAcceptance(std::span<const Recording> recordings) {
  for (const Recording& recording : recordings) {
    for (const Finding& finding : JudgeEvents(recording)) {
      if (finding.verdict == PassVerdict::kHit) continue;
      PrintLine((recordings.size() > 1 ? recording.name + "  " : "") +
                FindingText(recording, finding));
    }
  }
  const EventTally tally = TallyEvents(recordings);
  for (const TextRows& rows : {recordings.size() > 1 ? SpeedsTable(recordings) : TextRows(),
                               ClassesTable(recordings), AcceptanceTable(tally)}) {
    if (rows.size() < 2) continue;
    PrintRows(rows);
    PrintLine("");
  }
  PrintLine(AcceptanceRemark(tally));
}

std::string ThresholdsText(const std::vector<std::string>& classes,
                           const std::vector<float>& thresholds) {
  std::string text;
  for (size_t i = 0; i < classes.size(); ++i) {
    text += fmt::format("{}{} {:.2f}", i == 0 ? "" : ", ", classes[i], thresholds[i]);
  }
  return text;
}

}  // namespace beltwatch
