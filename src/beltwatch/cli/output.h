#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "beltwatch/core/json.h"

namespace beltwatch {

// Results go to standard output, a flushed line at a time. Throws Error if it cannot be written.
void PrintLine(std::string_view line);
void PrintJson(const Json& value);

// Remarks and summaries go to standard error.
void PrintNote(std::string_view line);

// Prints a one-line error and makes the exit status 1, while the command goes on with other work.
void ReportFailure(std::string_view message);
bool AnyFailure();

// A bar with the time left, on standard error, and only when that is a terminal.
class Progress {
 public:
  Progress();
  ~Progress();

  void Update(double fraction, const std::string& status);
  // For work of unknown length: the status alone.
  void Show(const std::string& status);

 private:
  struct Bar;
  std::unique_ptr<Bar> bar_;
};

}  // namespace beltwatch
