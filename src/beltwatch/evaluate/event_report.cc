#include "beltwatch/evaluate/event_report.h"

#include <fmt/format.h>

#include "beltwatch/dataset/html.h"
#include "beltwatch/dataset/plot.h"

namespace beltwatch {
namespace {

constexpr std::string_view kPrintStyle = R"(<style>
.finding, figure, tr { break-inside: avoid }
h2, h3 { break-after: avoid }
.grid { grid-template-columns: repeat(3, 1fr); margin-bottom: 1em }
.signed td { height: 2.5em; min-width: 12em }
@media print { body { font-size: 10pt; margin: 0 } }
</style>
)";

std::string Percent(const std::optional<double>& share) {
  return share ? fmt::format("{:.1f}%", 100 * *share) : "-";
}

std::string Figure(const std::optional<double>& value) {
  return value ? fmt::format("{:.2f}", *value) : "-";
}

std::optional<double> Speed(const Recording& recording) {
  return recording.set_speed_m_per_s ? recording.set_speed_m_per_s
                                     : recording.hours.speed_m_per_s();
}

std::vector<std::string> CountHeadings(const std::string& first) {
  return {first,         "passes",     "found", "recall",    "at least",
          "wrong class", "duplicates", "false", "size error"};
}

std::vector<std::string> Counts(const std::string& name, const EventTally& tally) {
  const Estimate recall = tally.recall();
  return {name,
          std::to_string(tally.passes),
          std::to_string(tally.found),
          Percent(recall.value),
          Percent(recall.low),
          std::to_string(tally.wrong_class),
          std::to_string(tally.duplicates),
          std::to_string(tally.false_alarms),
          Percent(EstimateMedian(tally.size_errors).value)};
}

std::string SpeedPlot(std::span<const Recording> recordings) {
  std::vector<Series> series = {{"recall", {}, Mark::kMarkers}, {"at least", {}, Mark::kMarkers}};
  for (const Recording& recording : recordings) {
    const Estimate recall = TallyEvents({&recording, 1}).recall();
    const std::optional<double> speed = Speed(recording);
    if (!speed || !recall.value) continue;
    series[0].points.emplace_back(*speed, *recall.value);
    series[1].points.emplace_back(*speed, recall.low.value_or(0));
  }
  if (series[0].points.empty()) return "";
  return Plot({"Recall against belt speed", {"m/s"}, {"recall", 0, 1}}, series);
}

std::string Mistakes(std::span<const Recording> recordings, PassVerdict verdict) {
  std::string html;
  for (const Recording& recording : recordings) {
    std::string blocks;
    std::vector<std::string> cards;
    for (const Finding& finding : JudgeEvents(recording)) {
      if (finding.verdict != verdict) continue;
      const std::string text = HtmlParagraph(FindingText(recording, finding));
      if (finding.event) {
        const auto& pictures = recording.event_pictures_html;
        const auto picture = pictures.find(recording.events[*finding.event].id);
        cards.push_back(fmt::format("<div class=\"finding\">{}{}</div>", text,
                                    picture == pictures.end() ? "" : picture->second));
        continue;
      }
      std::vector<std::string> shots;
      const std::vector<std::string>& all = recording.pass_pictures_html;
      for (size_t i = 3 * *finding.pass; i < std::min(3 * *finding.pass + 3, all.size()); ++i) {
        shots.push_back(all[i]);
      }
      blocks += fmt::format("<div class=\"finding\">{}{}</div>", text, HtmlGrid(shots));
    }
    if (!cards.empty()) blocks += HtmlGrid(cards);
    if (!blocks.empty() && recordings.size() > 1)
      html += "<h3>" + EscapeHtml(recording.name) + "</h3>";
    html += blocks;
  }
  return html.empty() ? HtmlParagraph("There are none.") : html;
}

}  // namespace

TextRows AcceptanceTable(const EventTally& tally) {
  const auto row = [](const char* name, std::string count, const Estimate& estimate, auto text) {
    return std::vector<std::string>{name, std::move(count), text(estimate.value),
                                    text(estimate.low), text(estimate.high)};
  };
  const auto median = [&](const char* name, const std::vector<double>& values, auto text) {
    return row(name, std::to_string(values.size()), EstimateMedian(values), text);
  };
  const auto of = [](std::int64_t part, std::int64_t all) {
    return fmt::format("{} of {}", part, all);
  };
  const std::int64_t right = tally.found - tally.wrong_class;
  const std::int64_t repeated = tally.found - tally.once;
  return {{"", "count", "measured", "at least", "at most"},
          row("Recall", of(tally.found, tally.passes), tally.recall(), Percent),
          row("Recall, with the right class", of(right, tally.passes),
              EstimateShare(right, tally.passes), Percent),
          row("Exactly one event", of(tally.once, tally.passes), tally.once_share(), Percent),
          row("Reported more than once", of(repeated, tally.found),
              EstimateShare(repeated, tally.found), Percent),
          row("False alarms per running hour", std::to_string(tally.false_alarms),
              tally.false_per_hour(), Figure),
          median("Median delay from the listed time, s", tally.delays_s, Figure),
          median("Median delay from first sight, s", tally.confirmations_s, Figure),
          median("Median size error", tally.size_errors, Percent)};
}

TextRows ClassesTable(std::span<const Recording> recordings) {
  TextRows rows = {CountHeadings("class")};
  const std::vector<std::string>& classes = recordings.front().classes;
  for (int id = 0; id < std::ssize(classes); ++id) {
    const EventTally tally = TallyEvents(recordings, id);
    if (tally.passes + tally.false_alarms > 0) rows.push_back(Counts(classes[id], tally));
  }
  return rows;
}

TextRows SpeedsTable(std::span<const Recording> recordings) {
  TextRows rows = {CountHeadings("footage")};
  rows[0].insert(rows[0].begin() + 1, "m/s");
  for (const Recording& recording : recordings) {
    auto& row = rows.emplace_back(Counts(recording.name, TallyEvents({&recording, 1})));
    row.insert(row.begin() + 1, Figure(Speed(recording)));
  }
  return rows;
}

std::string DurationText(Seconds duration) {
  const double seconds = duration.count();
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 3600 ? fmt::format("{:.1f} min", seconds / 60)
                        : fmt::format("{:.2f} h", seconds / 3600);
}

std::string AcceptanceRemark(const EventTally& tally) {
  const BeltHours& hours = tally.hours;
  const bool doubt = hours.unknown > 0.05 * hours.watched;
  return fmt::format(
      "The belt was seen to run for {} of {}{}. Each limit holds with {:.0f}% confidence.",
      DurationText(hours.running), DurationText(hours.watched),
      doubt ? "; for " + DurationText(hours.unknown) + " its travel could not be measured" : "",
      100 * kConfidence);
}

std::string_view VerdictName(PassVerdict verdict) {
  constexpr std::array kNames = {"hit", "wrong_class", "miss", "duplicate", "false_alarm"};
  return kNames.at(static_cast<size_t>(verdict));
}

std::string FindingText(const Recording& recording, const Finding& finding) {
  const std::vector<std::string>& classes = recording.classes;
  if (!finding.event) {
    const TruePass& pass = recording.passes[finding.pass.value()];
    return fmt::format("{} missed {}{}", PassTimeText(pass.time), classes[pass.class_id],
                       pass.size_mm ? fmt::format(", {:.0f} mm", *pass.size_mm) : "");
  }
  const Event& event = recording.events[*finding.event];
  const std::string what =
      !finding.pass ? "false alarm:"
                    : classes[recording.passes[*finding.pass].class_id] +
                          (finding.verdict == PassVerdict::kDuplicate ? " reported again, as"
                                                                      : " reported as");
  return fmt::format("{} {} {}", PassTimeText(event.confirmed_time), what,
                     EventCaption(event, classes));
}

std::string AcceptanceHtml(std::span<const Recording> recordings, const TextRows& set_up) {
  const EventTally tally = TallyEvents(recordings);
  std::string html = std::string(kPrintStyle) + HtmlTable(set_up) + HtmlHeading("Results") +
                     HtmlTable(AcceptanceTable(tally)) + HtmlParagraph(AcceptanceRemark(tally)) +
                     HtmlTable(ClassesTable(recordings));
  std::vector<std::string> plots;
  if (recordings.size() > 1) {
    html += HtmlHeading("By footage and belt speed") + HtmlTable(SpeedsTable(recordings));
    if (std::string plot = SpeedPlot(recordings); !plot.empty()) plots.push_back(std::move(plot));
  }
  if (!tally.delays_s.empty()) {
    plots.push_back(Histogram({"Delay from the listed time", {"s"}, {"passes"}}, tally.delays_s));
  }
  if (!tally.size_errors.empty()) {
    plots.push_back(
        Histogram({"Size error", {"share of the true size"}, {"passes"}}, tally.size_errors));
  }
  return html + HtmlGrid(plots) + HtmlHeading("Misses") + Mistakes(recordings, PassVerdict::kMiss) +
         HtmlHeading("False alarms") + Mistakes(recordings, PassVerdict::kFalseAlarm) +
         HtmlHeading("Duplicates") + Mistakes(recordings, PassVerdict::kDuplicate) +
         HtmlHeading("Wrong classes") + Mistakes(recordings, PassVerdict::kWrongClass) +
         HtmlHeading("Witnessed") + "<div class=\"signed\">" +
         HtmlTable({{"Name", "Date", "Signature"}, {" ", " ", " "}, {" ", " ", " "}}) + "</div>\n";
}

}  // namespace beltwatch
