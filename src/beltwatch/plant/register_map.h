#pragma once

#include "beltwatch/plant/modbus_protocol.h"
#include "beltwatch/plant/plc_state.h"

namespace beltwatch {

// "discrete input", "input register" or "holding register".
std::string_view ModbusTableName(ModbusTable table);

// One named value of the map.
struct PlcPoint {
  ModbusTable table = ModbusTable::kInputRegisters;
  int address = 0;     // As on the wire, from 0.
  int width = 1;       // 2 for 32 bits, the high word first.
  std::string camera;  // Empty for the whole site.
  std::string name;
  std::string meaning;
};

// The map of a site whose cameras have these names, by slot. An empty name is an unused slot.
std::vector<PlcPoint> RegisterMap(const std::vector<std::string>& cameras);
std::string RegisterMapCsv(const std::vector<std::string>& cameras);

// All that the inputs show at one moment, with any test and any staleness applied.
struct PlcView {
  PlcSnapshot snapshot;
  bool alive = false;
  std::uint16_t heartbeat = 0;
  bool heartbeat_bit = false;
  std::optional<PlcTest> test;
};

// How many addresses a table has. Those that the map does not name read as 0.
int ModbusTableSize(ModbusTable table);

// The discrete input or input register at an address of its table.
std::uint16_t ReadPlcInput(const PlcView& view, ModbusTable table, int address);

// The holding registers are 32-bit commands, this many for each camera, in the order of
// PlcCommand::Kind.
inline constexpr int kPlcCommandsPerCamera = 2;

}  // namespace beltwatch
