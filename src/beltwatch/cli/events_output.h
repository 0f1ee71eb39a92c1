#pragma once

#include "beltwatch/cli/output.h"
#include "beltwatch/evaluate/event_report.h"

namespace beltwatch {

Json EstimateJson(const Estimate& estimate);

// There is at least one recording.
Json AcceptanceJson(std::span<const Recording> recordings);
void PrintAcceptance(std::span<const Recording> recordings);

void PrintRows(const TextRows& rows);

// As "stone 0.40, iron 0.55".
std::string ThresholdsText(const std::vector<std::string>& classes,
                           const std::vector<float>& thresholds);

}  // namespace beltwatch
