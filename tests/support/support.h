#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"

namespace beltwatch {

// A new folder that is removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "beltwatch-XXXXXX";
    path_ = mkdtemp(pattern.data());
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  std::filesystem::path Write(const std::filesystem::path& name, std::string_view bytes) const {
    WriteFile(path_ / name, bytes);
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

// The message of the Error that `work` throws, or nothing.
inline std::string ErrorOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

// Public data and peer models, kept beside the checkout and absent for most users.
inline std::filesystem::path SharedPath(const std::filesystem::path& name) {
  return std::filesystem::path(BELTWATCH_CHECKOUT).parent_path() / "shared" / name;
}

#define SKIP_WITHOUT(path) \
  if (!std::filesystem::exists(path)) GTEST_SKIP() << (path) << " is absent"

// Makes RapidCheck properties repeatable, unless RC_PARAMS is already set.
inline const int kSeedProperties = setenv("RC_PARAMS", "seed=1", 0);

}  // namespace beltwatch
