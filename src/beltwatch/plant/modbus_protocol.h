#pragma once

// Modbus TCP from bytes to bytes, with no sockets in it.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace beltwatch {

enum class ModbusTable : std::uint8_t { kDiscreteInputs, kInputRegisters, kHoldingRegisters };

// kNone and the protocol's exception codes.
enum class ModbusException : std::uint8_t { kNone, kFunction, kAddress, kValue };

inline constexpr size_t kModbusHeaderBytes = 7;
inline constexpr size_t kLongestModbusFrame = 260;

// The length of the frame that starts with `header`. Nothing if this is not Modbus, after which the
// start of the next frame cannot be found.
std::optional<size_t> ModbusFrameLength(std::span<const std::uint8_t, kModbusHeaderBytes> header);

struct ModbusRequest {
  ModbusException exception = ModbusException::kNone;  // If set, the rest means nothing.
  ModbusTable table = ModbusTable::kInputRegisters;
  int address = 0;
  int count = 0;
  std::vector<std::uint16_t> written;  // `count` values for a write; none for a read.
};

// Reads a frame of the length that its header states. Knows functions 2, 3, 4, 6 and 16.
ModbusRequest ParseModbusRequest(std::span<const std::uint8_t> frame);

struct ModbusResult {
  ModbusException exception = ModbusException::kNone;
  std::vector<std::uint16_t> values;  // One for each register or bit that was read.
};

// The frame that answers `frame`.
std::vector<std::uint8_t> ModbusReply(std::span<const std::uint8_t> frame,
                                      const ModbusResult& result);

}  // namespace beltwatch
