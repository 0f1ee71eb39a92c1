#pragma once

#include "beltwatch/plant/plc_state.h"

namespace beltwatch {

enum class ModbusTable : std::uint8_t { kDiscreteInputs, kInputRegisters, kHoldingRegisters };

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

}  // namespace beltwatch
