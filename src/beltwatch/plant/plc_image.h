#pragma once

#include <array>
#include <chrono>

#include "beltwatch/plant/register_map.h"

namespace beltwatch {

// The state behind the register map, with no threads or clock of its own.
class PlcImage {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit PlcImage(Seconds stale_after) : stale_after_(stale_after) {}

  // As ModbusServer's.
  void Publish(PlcSnapshot snapshot, Time now);
  void StartTest(const PlcTest& test, Time now);
  void EndTest() { test_.reset(); }
  std::optional<PlcTest> Test(Time now) const;

  // Carries out a request, and appends what a write asks for to `commands`, without the client.
  ModbusResult Serve(const ModbusRequest& request, bool may_write, Time now,
                     std::vector<PlcCommand>& commands);

 private:
  // A pair of holding registers.
  struct CommandCell {
    std::uint32_t value = 0;
    std::uint32_t last_entered = 0;  // The value when its low word was last written.
  };

  PlcView View(Time now) const;
  std::optional<PlcCommand> Enter(int cell_index, const PlcView& view);

  Seconds stale_after_;
  PlcSnapshot snapshot_;
  std::optional<Time> published_;
  std::uint16_t heartbeat_ = 0;
  std::optional<PlcTest> test_;
  Time test_start_;
  std::array<CommandCell, size_t{kMaxPlcCameras} * kPlcCommandsPerCamera> cells_;
};

}  // namespace beltwatch
