#include "beltwatch/plant/modbus_protocol.h"

namespace beltwatch {
namespace {

constexpr std::uint8_t kReadDiscreteInputs = 2;
constexpr std::uint8_t kReadHoldingRegisters = 3;
constexpr std::uint8_t kReadInputRegisters = 4;
constexpr std::uint8_t kWriteRegister = 6;
constexpr std::uint8_t kWriteRegisters = 16;
constexpr std::uint8_t kExceptionFlag = 0x80;

constexpr int kMostBitsRead = 2000;
constexpr int kMostRegistersRead = 125;
constexpr int kMostRegistersWritten = 123;

constexpr size_t kLengthAt = 4;  // In the header. It counts the bytes after itself.
constexpr size_t kUncounted = 6;

std::uint16_t WordAt(std::span<const std::uint8_t> bytes, size_t at) {
  return static_cast<std::uint16_t>(bytes[at] << 8 | bytes[at + 1]);
}

}  // namespace

std::optional<size_t> ModbusFrameLength(std::span<const std::uint8_t, kModbusHeaderBytes> header) {
  const size_t length = kUncounted + WordAt(header, kLengthAt);
  const bool is_modbus = WordAt(header, 2) == 0;
  if (!is_modbus || length <= kModbusHeaderBytes || length > kLongestModbusFrame)
    return std::nullopt;
  return length;
}

ModbusRequest ParseModbusRequest(std::span<const std::uint8_t> frame) {
  const std::uint8_t function = frame[kModbusHeaderBytes];
  const std::span<const std::uint8_t> data = frame.subspan(kModbusHeaderBytes + 1);
  const bool reads = function >= kReadDiscreteInputs && function <= kReadInputRegisters;
  if (!reads && function != kWriteRegister && function != kWriteRegisters) {
    return {ModbusException::kFunction};
  }
  if (function == kWriteRegisters ? data.size() < 5 : data.size() != 4) {
    return {ModbusException::kValue};
  }
  ModbusRequest request{.table = ModbusTable::kHoldingRegisters,
                        .address = WordAt(data, 0),
                        .count = WordAt(data, 2)};
  int most = kMostRegistersRead;
  switch (function) {
    case kReadDiscreteInputs:
      request.table = ModbusTable::kDiscreteInputs;
      most = kMostBitsRead;
      break;
    case kReadInputRegisters:
      request.table = ModbusTable::kInputRegisters;
      break;
    case kWriteRegister:
      request.count = 1;
      request.written = {WordAt(data, 2)};
      break;
    case kWriteRegisters:
      if (data[4] != 2 * request.count || data.size() != size_t{5} + data[4]) {
        return {ModbusException::kValue};
      }
      for (size_t at = 5; at < data.size(); at += 2) request.written.push_back(WordAt(data, at));
      most = kMostRegistersWritten;
      break;
    default:
      break;
  }
  if (request.count < 1 || request.count > most) return {ModbusException::kValue};
  return request;
}

std::vector<std::uint8_t> ModbusReply(std::span<const std::uint8_t> frame,
                                      const ModbusResult& result) {
  const std::uint8_t function = frame[kModbusHeaderBytes];
  const size_t data_at = kModbusHeaderBytes + 1;
  std::vector<std::uint8_t> reply(frame.begin(), frame.begin() + data_at);
  if (result.exception != ModbusException::kNone) {
    reply.back() |= kExceptionFlag;
    reply.push_back(static_cast<std::uint8_t>(result.exception));
  } else if (function == kWriteRegister || function == kWriteRegisters) {
    for (const std::uint8_t echoed : frame.subspan(data_at, 4)) reply.push_back(echoed);
  } else {
    reply.push_back(0);
    for (size_t i = 0; i < result.values.size(); ++i) {
      const std::uint16_t value = result.values[i];
      if (function == kReadDiscreteInputs) {
        if (i % 8 == 0) reply.push_back(0);
        reply.back() |= static_cast<std::uint8_t>(value << i % 8);
      } else {
        reply.push_back(static_cast<std::uint8_t>(value >> 8));
        reply.push_back(static_cast<std::uint8_t>(value));
      }
    }
    reply[data_at] = static_cast<std::uint8_t>(reply.size() - data_at - 1);
  }
  reply[kLengthAt] = 0;
  reply[kLengthAt + 1] = static_cast<std::uint8_t>(reply.size() - kUncounted);
  return reply;
}

}  // namespace beltwatch
