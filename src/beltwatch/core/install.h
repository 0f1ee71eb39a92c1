#pragma once

#include <filesystem>

namespace beltwatch {

// The folder that holds the running program's bin/, lib/ and share/.
inline std::filesystem::path InstallPrefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

inline std::filesystem::path ShippedDetectorPath() {
  return InstallPrefix() / "share/beltwatch/detector.onnx";
}

}  // namespace beltwatch
