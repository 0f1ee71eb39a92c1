#pragma once

// What the PLC is told, and what it may ask.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "beltwatch/core/frame.h"

namespace beltwatch {

inline constexpr int kMaxPlcCameras = 64;

// The bits of a camera's fault register.
inline constexpr std::uint16_t kPlcLost = 1;  // No frames are being analysed.
inline constexpr std::uint16_t kPlcFrozen = 2;
inline constexpr std::uint16_t kPlcCovered = 4;
inline constexpr std::uint16_t kPlcDark = 8;
inline constexpr std::uint16_t kPlcBlurred = 16;
inline constexpr std::uint16_t kPlcMoved = 32;
inline constexpr std::uint16_t kPlcOverloaded = 64;
inline constexpr std::uint16_t kPlcLoginRejected = 128;
inline constexpr std::uint16_t kPlcWrongShape = 256;  // Another aspect ratio than was calibrated.

enum class PlcCameraState : std::uint8_t { kAbsent, kWatching, kBlind };

struct PlcCamera {
  PlcCameraState state = PlcCameraState::kAbsent;
  std::uint16_t faults = 0;
  std::optional<Seconds> frame_age;  // Of the last analysed frame.
  std::optional<double> belt_speed_m_per_s;
  std::int64_t event_count = 0;
  bool shelved = false;

  // The standing alarm. If there are both a stop and a warning, the details are the stop's.
  bool stop = false;
  bool warning = false;
  bool acknowledged = false;
  std::int64_t event_id = 0;
  int class_number = 0;  // From 1, in the model's order.
  std::optional<double> size_mm;
  std::optional<double> travelled_m;
  std::int64_t followers = 0;
};

struct PlcSnapshot {
  // The index is the camera's slot, which fixes its addresses. A camera must keep its slot when
  // another is removed, so slots may be left kAbsent.
  std::vector<PlcCamera> cameras;
  bool store_fault = false;
  bool mqtt_fault = false;
  bool latch_fault = false;  // A stop might not survive a restart.
};

enum class PlcTestSignal : std::uint8_t { kStop, kWarning, kBlind };

// A signal forced on one camera's outputs, to prove the PLC's wiring. It never hides a real one.
struct PlcTest {
  int slot = 0;
  PlcTestSignal signal = PlcTestSignal::kStop;
  Seconds left{30};
};

inline constexpr Seconds kLongestPlcTest{600};
// The event number of a test's alarm: the highest that a signed 32-bit tag holds.
inline constexpr std::int64_t kPlcTestEvent = 0x7FFFFFFF;

struct PlcCommand {
  // kEndTest is a reset of a test's alarm. The server has already ended the test.
  enum class Kind : std::uint8_t { kReset, kAcknowledge, kEndTest };

  Kind kind = Kind::kReset;
  int slot = 0;
  // Of the alarm that stood in the last snapshot. Ignore the command if it no longer does.
  std::int64_t event_id = 0;
  std::string client;  // Its IP address.
};

}  // namespace beltwatch
