#pragma once

#include <string>
#include <string_view>

namespace beltwatch {

// CRC-32 as eight hexadecimal digits. It reveals damage, not tampering.
std::string Checksum(std::string_view bytes);

}  // namespace beltwatch
