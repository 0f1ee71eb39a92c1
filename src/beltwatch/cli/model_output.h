#pragma once

#include <filesystem>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"

namespace beltwatch {

// Finds out before the training, and not after it, whether a network can be written to `out`.
inline void CheckModelOutput(const std::filesystem::path& out) {
  if (Lowercase(out.extension()) != ".onnx" && std::filesystem::is_regular_file(out) &&
      std::filesystem::file_size(out) > 0) {
    throw Error("{}: exists and is not an .onnx model; choose another output", out.string());
  }
  const PendingFile writable(out);
}

}  // namespace beltwatch
