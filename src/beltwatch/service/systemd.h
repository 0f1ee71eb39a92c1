#pragma once

#include <string_view>

namespace beltwatch {

// Sends systemd a message such as "READY=1" or "WATCHDOG=1", if it started this process as a
// Type=notify service. It never waits.
void NotifySystemd(std::string_view message);

}  // namespace beltwatch
