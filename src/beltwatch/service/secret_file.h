#pragma once

#include <filesystem>
#include <string_view>

namespace beltwatch {

// Replaces a file that holds passwords, in one step and through a power cut. It keeps its owner and
// permissions, and a link to it stays a link. A new one is for its owner alone. Throws Error.
void WriteSecretFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace beltwatch
