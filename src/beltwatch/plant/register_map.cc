#include "beltwatch/plant/register_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "beltwatch/core/csv.h"

namespace beltwatch {
namespace {

// The inputs of both tables come in blocks: the site's, then one for each slot.
constexpr int kBlock = 16;
constexpr std::uint16_t kUnknown = 0xFFFF;

// What a field is read from. For the site's fields, `camera` is an absent one.
struct Subject {
  const PlcView& view;
  const PlcCamera& camera;
  int slot;
};

struct Field {
  const char* name;
  const char* meaning;
  std::int64_t (*read)(const Subject&);
  int width = 1;
};

// Stays positive in a signed tag, where kUnknown shows as -1.
std::int64_t Scaled(std::optional<double> value, double scale) {
  if (!value || std::isnan(*value)) return kUnknown;
  return std::lround(std::min(std::abs(*value) * scale, 32767.0));
}

bool Present(const PlcCamera& c) { return c.state != PlcCameraState::kAbsent; }
bool Healthy(const PlcCamera& c) { return c.state == PlcCameraState::kWatching && c.faults == 0; }
bool Faulty(const PlcCamera& c) { return Present(c) && !Healthy(c); }
bool Alarmed(const PlcCamera& c) { return c.stop || c.warning; }

template <typename Test>
bool Any(const Subject& s, Test test) {
  return std::ranges::any_of(s.view.snapshot.cameras,
                             [&](const PlcCamera& c) { return std::invoke(test, c); });
}

bool NoneStopped(const Subject& s) {
  return s.view.alive && Any(s, Present) && !Any(s, &PlcCamera::stop);
}

std::int64_t Packed(std::span<const Field> bits, const Subject& subject) {
  std::int64_t word = 0;
  for (size_t i = 0; i < bits.size(); ++i) word |= bits[i].read(subject) << i;
  return word;
}

// The tables below are the map. Addresses follow from their order, so add only at their ends.
#define READS(value) []([[maybe_unused]] const Subject& s) -> std::int64_t { return value; }

constexpr auto kSiteBits = std::to_array<Field>({
    {"clear", "1: every camera is healthy and none asks for a stop",
     READS(NoneStopped(s) && !Any(s, Faulty))},
    {"no_stop", "1: the service is deciding and no camera asks for a stop", READS(NoneStopped(s))},
    {"stop", "1: a camera asks for a stop", READS(Any(s, &PlcCamera::stop))},
    {"warning", "1: a camera has a warning", READS(Any(s, &PlcCamera::warning))},
    {"camera_fault", "1: a camera is blind or has a fault", READS(Any(s, Faulty))},
    {"shelved", "1: a camera has shelved alarms", READS(Any(s, &PlcCamera::shelved))},
    {"test", "1: a test signal is being forced", READS(s.view.test.has_value())},
    {"alive", "1: the service is deciding", READS(s.view.alive)},
    {"heartbeat_bit", "Changes every second while the service is deciding",
     READS(s.view.heartbeat_bit)},
    {"store_fault", "1: the disk is full or the store has failed; alarms still work",
     READS(s.view.snapshot.store_fault)},
    {"mqtt_fault", "1: the broker is not connected", READS(s.view.snapshot.mqtt_fault)},
    {"latch_fault", "1: a stop might not survive a restart", READS(s.view.snapshot.latch_fault)},
});

constexpr auto kCameraBits = std::to_array<Field>({
    {"clear", "1: healthy, and no stop is asked for", READS(Healthy(s.camera) && !s.camera.stop)},
    {"no_stop", "1: the service is deciding and no stop is asked for",
     READS(s.view.alive && !s.camera.stop)},
    {"stop", "1: a stop is latched", READS(s.camera.stop)},
    {"warning", "1: a warning stands", READS(s.camera.warning)},
    {"camera_fault", "1: blind, or has a fault", READS(Faulty(s.camera))},
    {"shelved", "1: alarms are shelved", READS(s.camera.shelved)},
    {"test", "1: a test signal is being forced", READS(s.view.test&& s.view.test->slot == s.slot)},
    {"healthy", "1: watching, with no fault", READS(Healthy(s.camera))},
    {"acknowledged", "1: the alarm has been acknowledged",
     READS(Alarmed(s.camera) && s.camera.acknowledged)},
});

constexpr auto kSiteRegisters = std::to_array<Field>({
    {"known_value", "Always 16983 (hex 4257)", READS(0x4257)},
    {"map_version", "1", READS(1)},
    {"word_order", "Always 305419896 (hex 12345678), the high word first", READS(0x12345678), 2},
    {"heartbeat", "Counts 1 to 32767 and round again while the service is deciding",
     READS(s.view.heartbeat)},
    {"status", "The site's discrete inputs, the first in bit 0", READS(Packed(kSiteBits, s))},
    {"cameras", "How many cameras there are",
     READS(std::ranges::count_if(s.view.snapshot.cameras, Present))},
    {"test_left_s", "Seconds until the test ends",
     READS(s.view.test ? Scaled(std::ceil(s.view.test->left.count()), 1) : 0)},
});

constexpr auto kCameraRegisters = std::to_array<Field>({
    {"state", "0: no camera, 1: watching, 2: blind", READS(static_cast<int>(s.camera.state))},
    {"status", "The camera's discrete inputs, the first in bit 0", READS(Packed(kCameraBits, s))},
    {"faults",
     "Sum of 1: lost, 2: frozen, 4: covered, 8: dark, 16: blurred, 32: moved, 64: too few frames, "
     "128: login rejected, 256: wrong picture shape",
     READS(s.camera.faults)},
    {"frame_age_ms", "Age of the last analysed frame; 32767 if older or if there is none",
     READS(Scaled(s.camera.frame_age.value_or(Seconds::max()).count(), 1000))},
    {"event_count", "Objects reported since the service started", READS(s.camera.event_count), 2},
    {"alarm_event", "Event number of the standing alarm; 0 if there is none",
     READS(Alarmed(s.camera) ? s.camera.event_id : 0), 2},
    {"alarm_class", "Its class, from 1 in the model's order",
     READS(Alarmed(s.camera) ? s.camera.class_number : 0)},
    {"alarm_size_mm", "Its longest extent; 65535 if unknown",
     READS(Alarmed(s.camera) ? Scaled(s.camera.size_mm, 1) : 0)},
    {"alarm_travelled_dm",
     "Tenths of a metre that it has travelled since it was seen; 65535 if unknown",
     READS(Alarmed(s.camera) ? Scaled(s.camera.travelled_m, 10) : 0)},
    {"alarm_followers", "Further objects since the alarm",
     READS(Alarmed(s.camera) ? std::min<std::int64_t>(s.camera.followers, 32767) : 0)},
    {"belt_speed_mm_per_s", "65535 if unknown", READS(Scaled(s.camera.belt_speed_m_per_s, 1000))},
});

constexpr std::array<Field, kPlcCommandsPerCamera> kCameraCommands = {{
    {"reset", "Write alarm_event here to reset that alarm", nullptr, 2},
    {"acknowledge", "Write alarm_event here to acknowledge that alarm", nullptr, 2},
}};

#undef READS

// Slot -1 is the site.
std::span<const Field> FieldsOf(ModbusTable table, int slot) {
  using Fields = std::span<const Field>;
  if (table == ModbusTable::kDiscreteInputs) return slot < 0 ? Fields(kSiteBits) : kCameraBits;
  if (table == ModbusTable::kInputRegisters)
    return slot < 0 ? Fields(kSiteRegisters) : kCameraRegisters;
  return slot < 0 ? Fields() : kCameraCommands;
}

int FirstAddress(ModbusTable table, int slot) {
  return table == ModbusTable::kHoldingRegisters ? slot * 2 * kPlcCommandsPerCamera
                                                 : (slot + 1) * kBlock;
}

}  // namespace

std::string_view ModbusTableName(ModbusTable table) {
  return std::array{"discrete input", "input register",
                    "holding register"}[static_cast<size_t>(table)];
}

int ModbusTableSize(ModbusTable table) { return FirstAddress(table, kMaxPlcCameras); }

std::uint16_t ReadPlcInput(const PlcView& view, ModbusTable table, int address) {
  const int slot = address / kBlock - 1;
  const std::vector<PlcCamera>& cameras = view.snapshot.cameras;
  const PlcCamera camera = slot >= 0 && slot < std::ssize(cameras) ? cameras[slot] : PlcCamera();
  if (slot >= 0 && !Present(camera)) return 0;
  int end = FirstAddress(table, slot);
  for (const Field& field : FieldsOf(table, slot)) {
    end += field.width;
    if (address < end)
      return static_cast<std::uint16_t>(field.read({view, camera, slot}) >>
                                        16 * (end - 1 - address));
  }
  return 0;
}

std::vector<PlcPoint> RegisterMap(const std::vector<std::string>& cameras) {
  std::vector<PlcPoint> points;
  for (const ModbusTable table : {ModbusTable::kInputRegisters, ModbusTable::kDiscreteInputs,
                                  ModbusTable::kHoldingRegisters}) {
    for (int slot = -1; slot < std::min<std::ptrdiff_t>(std::ssize(cameras), kMaxPlcCameras);
         ++slot) {
      if (slot >= 0 && cameras[slot].empty()) continue;
      int address = FirstAddress(table, slot);
      for (const Field& field : FieldsOf(table, slot)) {
        points.push_back({table, address, field.width, slot < 0 ? "" : cameras[slot], field.name,
                          field.meaning});
        address += field.width;
      }
    }
  }
  return points;
}

std::string RegisterMapCsv(const std::vector<std::string>& cameras) {
  std::string text(kCsvStart);
  text += CsvLine({"table", "address", "reference", "type", "camera", "name", "meaning"});
  for (const PlcPoint& point : RegisterMap(cameras)) {
    // Many PLC tools name a point in Modicon's way: the table's digit, then an address from 1.
    const int reference =
        std::array{10001, 30001, 40001}[static_cast<size_t>(point.table)] + point.address;
    const char* type = point.table == ModbusTable::kDiscreteInputs ? "bool"
                       : point.width == 1                          ? "uint16"
                                                                   : "uint32";
    text += CsvLine({std::string(ModbusTableName(point.table)), std::to_string(point.address),
                     std::to_string(reference), type, point.camera, point.name, point.meaning});
  }
  return text;
}

}  // namespace beltwatch
