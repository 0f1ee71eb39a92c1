#pragma once

#include "beltwatch/cli/output.h"
#include "beltwatch/evaluate/box_scores.h"

namespace beltwatch {

// `ap50`, `ap50_95`, `threshold`, `precision`, `recall`, and the same for each of `classes`.
Json ScoresJson(const BoxScores& scores);

void PrintScoresTable(const BoxScores& scores);

}  // namespace beltwatch
