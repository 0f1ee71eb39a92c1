#pragma once

// Reading TOML settings, with messages that name the file, the line, the key and the rule.

#include <toml++/toml.h>

#include <functional>
#include <string>

#include "beltwatch/core/camera_settings.h"
#include "beltwatch/core/error.h"

namespace beltwatch {

inline constexpr size_t kMaxSettingsBytes = 1 << 20;

// Already names its line, which is nearer the cause than that of any table around it.
class LocatedError : public Error {
 public:
  LocatedError(const toml::source_region& where, std::string_view cause);
};

// `file` is the name for messages. Throws Error, which never quotes a password.
toml::table ParseSettings(std::string_view text, const std::string& file);

// Calls `read` for each key, and puts the file and line, where known, before any Error of its.
void ForEachSetting(const toml::table& table,
                    const std::function<void(std::string_view key, const toml::node&)>& read);

// These throw Error unless the node is what they read.
std::string TextSetting(std::string_view key, const toml::node& node);
double NumberSetting(std::string_view key, const toml::node& node, double least, double most);
int WholeSetting(std::string_view key, const toml::node& node, int least, int most);
const toml::table& TableSetting(std::string_view key, const toml::node& node);

// Reads a camera file's keys, or those of a site's [[camera]] table.
CameraSettings ReadCameraTable(const toml::table& table);

}  // namespace beltwatch
