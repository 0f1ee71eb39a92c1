#include "beltwatch/dataset/annotation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "beltwatch/core/error.h"
#include "beltwatch/core/text.h"

namespace beltwatch {

void Annotation::Repair(int line, const std::string& message) {
  problems.push_back({file, line, message, true});
}

void Annotation::Refuse(int line, const std::string& cause) {
  problems.push_back({file, line, cause, false});
}

bool Annotation::refused() const { return !std::ranges::all_of(problems, &Problem::repaired); }

void Annotation::Add(Outline outline) {
  try {
    outline.name = ClassName(outline.name);
    outlines.push_back(std::move(outline));
  } catch (const Error& error) {
    Refuse(outline.line, error.what());
  }
}

void Annotation::NoteBoundingBoxes(size_t count) {
  if (count == 1) Repair(0, "a polygon or rotated box; its bounding box is used");
  if (count > 1) {
    Repair(0, fmt::format("{} polygons or rotated boxes; their bounding boxes are used", count));
  }
}

std::string ClassName(std::string_view text) {
  std::string name = fmt::format("{}", fmt::join(Fields(Trimmed(text), "\t\r\n"), " "));
  if (name.empty()) throw Error("an object has no class name");
  try {
    std::ignore = nlohmann::json(name).dump();
  } catch (const nlohmann::json::type_error&) {
    throw Error("a class name is not UTF-8 text; save the file as UTF-8");
  }
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    throw Error("a class name has a control character");
  }
  return name;
}

std::string CauseOf(const std::exception& error, const std::filesystem::path& file) {
  const std::string message = error.what();
  const std::string prefix = file.string() + ": ";
  return message.starts_with(prefix) ? message.substr(prefix.size()) : message;
}

LineIndex::LineIndex(std::string_view text) {
  for (std::ptrdiff_t i = 0; i < std::ssize(text); ++i) {
    if (text[i] == '\n') line_ends_.push_back(i);
  }
}

int LineIndex::LineAt(std::ptrdiff_t offset) const {
  return static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin()) + 1;
}

}  // namespace beltwatch
