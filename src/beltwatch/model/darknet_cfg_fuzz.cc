#include <cstdint>

#include "beltwatch/core/error.h"
#include "beltwatch/model/darknet_cfg.h"

// Any text gives a network that can be measured, or an Error.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  try {
    const beltwatch::DetectorModel model =
        beltwatch::ParseDarknetCfg({reinterpret_cast<const char*>(data), size}, "fuzz.cfg");
    if (model.graph.ParameterCount() <= 0) __builtin_trap();
  } catch (const beltwatch::Error&) {
    return 0;
  }
  return 0;
}
