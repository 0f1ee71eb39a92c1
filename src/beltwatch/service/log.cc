#include "beltwatch/service/log.h"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "beltwatch/core/text.h"

namespace beltwatch {
namespace {

constexpr size_t kMaxWaitingLines = 1024;

void Log(spdlog::level::level_enum level, std::string_view line) {
  static const auto writer = std::make_shared<spdlog::details::thread_pool>(kMaxWaitingLines, 1);
  static const auto logger = [] {
    auto made = std::make_shared<spdlog::async_logger>(
        "", std::make_shared<spdlog::sinks::stderr_sink_mt>(), writer,
        spdlog::async_overflow_policy::overrun_oldest);
    made->set_pattern("%Y-%m-%dT%T.%eZ %l: %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  logger->log(level, OneLine(line));
}

}  // namespace

void LogNote(std::string_view line) { Log(spdlog::level::info, line); }
void LogWarning(std::string_view line) { Log(spdlog::level::warn, line); }

}  // namespace beltwatch
