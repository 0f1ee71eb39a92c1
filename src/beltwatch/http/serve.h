#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace beltwatch {

struct ServiceAddresses {
  std::string url;
  std::optional<int> modbus_port;
};

// Runs a site and its API until SIGINT or SIGTERM, and reloads its cameras on SIGHUP. Calls `ready`
// once it answers. Throws Error if it cannot start.
void Serve(const std::filesystem::path& site_file,
           const std::function<void(const ServiceAddresses&)>& ready);

}  // namespace beltwatch
