// A libFuzzer entry point. It needs yolo_text.cc and nothing else.

#include <cstdint>
#include <cstdlib>

#include "beltwatch/dataset/yolo_text.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  const beltwatch::YoloText parsed =
      beltwatch::ParseYoloText({reinterpret_cast<const char*>(data), size});
  if (parsed.cause.empty() != (parsed.bad_line == 0)) std::abort();
  int last_line = 0;
  for (const beltwatch::YoloRow& row : parsed.rows) {
    const bool known_class = row.class_id >= 0 && row.class_id < beltwatch::kMaxClasses;
    if (!known_class || row.line <= last_line || !row.extent.Within(1, 1, 1)) std::abort();
    last_line = row.line;
  }
  return 0;
}
