#pragma once

#include "beltwatch/evaluate/event_scores.h"

namespace beltwatch {

// The first row of each is the headings.
using TextRows = std::vector<std::vector<std::string>>;

TextRows AcceptanceTable(const EventTally& tally);
TextRows ClassesTable(std::span<const Recording> recordings);
TextRows SpeedsTable(std::span<const Recording> recordings);  // A row for each recording.

// As "45 s", "12.5 min" or "3.20 h".
std::string DurationText(Seconds duration);

// How long the belt ran, and what the limits mean.
std::string AcceptanceRemark(const EventTally& tally);

// "miss", "false_alarm" and so on.
std::string_view VerdictName(PassVerdict verdict);

// As "0:12.5 missed iron".
std::string FindingText(const Recording& recording, const Finding& finding);

// The body of a printable page, with every mistake. `set_up` says what was tested.
std::string AcceptanceHtml(std::span<const Recording> recordings, const TextRows& set_up);

}  // namespace beltwatch
