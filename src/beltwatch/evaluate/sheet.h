#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace beltwatch {

struct SheetRow {
  int line = 0;  // Where it starts, from 1.
  std::vector<std::string> cells;
};

// The rows of CSV text, with cells trimmed and unquoted, and without blank rows or those that start
// with "# ". Throws Error, as "LINE: cause", for a quotation that never ends.
std::vector<SheetRow> ReadSheet(std::string_view text, char separator);

// Turns the full-width digits, letters, signs and spaces of a Chinese keyboard, and no-break
// spaces, into ASCII, and drops byte-order marks.
std::string Narrowed(std::string_view text);

}  // namespace beltwatch
