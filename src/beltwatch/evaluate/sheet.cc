#include "beltwatch/evaluate/sheet.h"

#include "beltwatch/core/error.h"
#include "beltwatch/core/text.h"

namespace beltwatch {

std::vector<SheetRow> ReadSheet(std::string_view text, char separator) {
  std::vector<SheetRow> rows;
  SheetRow row{1};
  std::string cell;
  int line = 1;
  bool quoted = false;
  bool begun = false;  // The cell has more than blanks.
  const auto end_cell = [&] {
    row.cells.emplace_back(Trimmed(cell));
    cell.clear();
    begun = false;
  };
  const auto end_row = [&] {
    end_cell();
    const bool blank = std::ranges::all_of(row.cells, &std::string::empty);
    if (!blank && !row.cells[0].starts_with("# ")) rows.push_back(std::move(row));
    row = {line};
  };
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    const bool line_end = c == '\n' || (c == '\r' && next != '\n');
    if (line_end) ++line;
    if (c == '"' && quoted && next == '"') {
      cell += text[++at];
    } else if (c == '"' && (quoted || !begun)) {
      quoted = !quoted;
      begun = true;
    } else if (!quoted && line_end) {
      end_row();
    } else if (!quoted && c == separator) {
      end_cell();
    } else {
      cell += c;
      begun = begun || c != ' ';
    }
  }
  if (quoted) throw Error("{}: a quotation mark is never closed", row.line);
  end_row();
  return rows;
}

std::string Narrowed(std::string_view text) {
  std::string narrow;
  while (!text.empty()) {
    const auto byte = [&](size_t i) { return static_cast<unsigned char>(text[i]); };
    const bool three = text.size() >= 3 && (byte(0) & 0xF0) == 0xE0;
    const int code = three ? (byte(0) & 15) << 12 | (byte(1) & 63) << 6 | (byte(2) & 63) : 0;
    size_t used = 3;
    if (code >= 0xFF01 && code <= 0xFF5E) {
      narrow += static_cast<char>(code - 0xFF01 + '!');
    } else if (code == 0x3000 || code == 0x202F) {
      narrow += ' ';
    } else if (text.starts_with("\u00A0")) {
      narrow += ' ';
      used = 2;
    } else if (code != 0xFEFF) {
      narrow += text[0];
      used = 1;
    }
    text.remove_prefix(used);
  }
  return narrow;
}

}  // namespace beltwatch
