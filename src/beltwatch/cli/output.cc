#include "beltwatch/cli/output.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <indicators/progress_bar.hpp>
#include <nlohmann/json.hpp>

#include "beltwatch/core/error.h"
#include "beltwatch/core/frame.h"
#include "beltwatch/core/text.h"

namespace beltwatch {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> any_failure = false;
std::atomic<bool> bar_showing = false;

void EraseBar() {
  if (bar_showing.exchange(false)) std::fputs("\r\x1b[K", stderr);
}

bool WriteLine(std::FILE* stream, std::string_view text) {
  const std::string line = OneLine(text) + '\n';
  EraseBar();
  return std::fputs(line.c_str(), stream) >= 0 && std::fflush(stream) == 0;
}

}  // namespace

void PrintLine(std::string_view line) {
  if (!WriteLine(stdout, line)) throw Error("standard output cannot be written");
}

void PrintJson(const Json& value) { PrintLine(JsonText(value)); }

void PrintNote(std::string_view line) { WriteLine(stderr, line); }

void ReportFailure(std::string_view message) {
  any_failure = true;
  PrintNote(fmt::format("error: {}", message));
}

bool AnyFailure() { return any_failure; }

struct Progress::Bar {
  indicators::ProgressBar view{indicators::option::BarWidth{20},
                               indicators::option::ShowPercentage{true},
                               indicators::option::Stream{std::cerr}};
  Clock::time_point start;
  Clock::time_point drawn;
  double start_fraction = -1;  // Not 0 when the work resumes from a checkpoint.

  bool Due() {
    const bool due = Clock::now() - drawn >= std::chrono::milliseconds(200);
    if (due) drawn = Clock::now();
    return due;
  }
};

Progress::Progress() {
  if (isatty(STDERR_FILENO) != 0) bar_ = std::make_unique<Bar>();
}

Progress::~Progress() { EraseBar(); }

void Progress::Show(const std::string& status) {
  if (!bar_ || !bar_->Due()) return;
  EraseBar();
  std::fputs(status.c_str(), stderr);
  bar_showing = true;
}

void Progress::Update(double fraction, const std::string& status) {
  if (!bar_ || !bar_->Due()) return;
  const auto now = Clock::now();
  std::string text = status;
  if (bar_->start_fraction < 0) {
    bar_->start = now;
    bar_->start_fraction = fraction;
  } else if (fraction > bar_->start_fraction) {
    const Seconds left = (now - bar_->start) * (1 - fraction) / (fraction - bar_->start_fraction);
    const auto whole = std::lround(std::max(left.count(), 0.0));
    text = fmt::format("{}:{:02} left, {}", whole / 60, whole % 60, status);
  }
  bar_->view.set_option(indicators::option::PostfixText{text});
  // At 100 the bar would end its line and stay on the screen.
  bar_->view.set_progress(static_cast<size_t>(std::clamp(fraction * 100, 0.0, 99.0)));
  bar_showing = true;
}

}  // namespace beltwatch
