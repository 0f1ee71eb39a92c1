#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace beltwatch {

// Starts a CSV file. Without it, Excel reads UTF-8 in the local code page.
inline constexpr std::string_view kCsvStart = "\xEF\xBB\xBF";

// One line as RFC 4180 has it. A cell that a spreadsheet would run as a formula gets an apostrophe
// in front.
std::string CsvLine(const std::vector<std::string>& cells);

}  // namespace beltwatch
