// A libFuzzer entry point. Its input is what a client sends on one connection.

#include <cstdlib>

#include "beltwatch/plant/plc_image.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  using namespace beltwatch;
  constexpr std::int64_t kEvent = 0x10002;
  PlcImage image(Seconds(1));
  image.Publish(
      {.cameras = {{.state = PlcCameraState::kWatching, .stop = true, .event_id = kEvent}}}, {});
  for (std::span rest(data, size); rest.size() >= kModbusHeaderBytes;) {
    const std::optional<size_t> length = ModbusFrameLength(rest.first<kModbusHeaderBytes>());
    if (!length || *length > rest.size()) break;
    // A copy, so that a read past the frame is a read past the allocation.
    const std::vector<std::uint8_t> frame(rest.data(), rest.data() + *length);
    rest = rest.subspan(*length);

    const bool may_write = frame[0] % 2 == 0;
    std::vector<PlcCommand> commands;
    const std::vector<std::uint8_t> reply =
        ModbusReply(frame, image.Serve(ParseModbusRequest(frame), may_write, {}, commands));
    if (ModbusFrameLength(std::span(reply).first<kModbusHeaderBytes>()) != reply.size())
      std::abort();
    for (const PlcCommand& command : commands) {
      if (!may_write || command.slot != 0 || command.event_id != kEvent) std::abort();
    }
  }
  return 0;
}
