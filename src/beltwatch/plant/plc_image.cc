#include "beltwatch/plant/plc_image.h"

#include <utility>

#include "beltwatch/core/error.h"

namespace beltwatch {
namespace {

void MakeBlind(PlcCamera& camera) {
  if (camera.state == PlcCameraState::kAbsent) return;
  camera.state = PlcCameraState::kBlind;
  camera.faults |= kPlcLost;
}

void Force(PlcTestSignal signal, PlcCamera& camera) {
  if (signal == PlcTestSignal::kBlind) return MakeBlind(camera);
  if (!camera.stop && !camera.warning) {  // A real alarm keeps its details.
    camera.acknowledged = false;
    camera.event_id = kPlcTestEvent;
    camera.class_number = 0;
    camera.size_mm = camera.travelled_m = std::nullopt;
    camera.followers = 0;
  }
  (signal == PlcTestSignal::kStop ? camera.stop : camera.warning) = true;
}

bool HasCamera(const PlcSnapshot& snapshot, int slot) {
  return slot >= 0 && slot < std::ssize(snapshot.cameras) &&
         snapshot.cameras[slot].state != PlcCameraState::kAbsent;
}

}  // namespace

void PlcImage::Publish(PlcSnapshot snapshot, Time now) {
  snapshot_ = std::move(snapshot);
  published_ = now;
  heartbeat_ = heartbeat_ % 32767 + 1;
}

void PlcImage::StartTest(const PlcTest& test, Time now) {
  if (!HasCamera(snapshot_, test.slot)) throw Error("no camera has the PLC slot {}", test.slot);
  if (!(test.left.count() > 0 && test.left.count() <= kLongestPlcTest.count())) {
    throw Error("a test of {:g} s is asked for; it must be above 0 and at most {:g} s",
                test.left.count(), kLongestPlcTest.count());
  }
  test_ = test;
  test_start_ = now;
}

std::optional<PlcTest> PlcImage::Test(Time now) const {
  if (!test_ || now - test_start_ >= test_->left || !HasCamera(snapshot_, test_->slot))
    return std::nullopt;
  return PlcTest{test_->slot, test_->signal, test_->left - (now - test_start_)};
}

PlcView PlcImage::View(Time now) const {
  if (!published_) return {};
  const Seconds age = now - *published_;
  PlcView view{.snapshot = snapshot_,
               .alive = age <= stale_after_,
               .heartbeat = heartbeat_,
               .heartbeat_bit = published_->time_since_epoch() / std::chrono::seconds(1) % 2 != 0,
               .test = Test(now)};
  for (PlcCamera& camera : view.snapshot.cameras) {
    if (camera.frame_age) *camera.frame_age += age;
    if (!view.alive) MakeBlind(camera);
  }
  if (view.test) Force(view.test->signal, view.snapshot.cameras[view.test->slot]);
  return view;
}

ModbusResult PlcImage::Serve(const ModbusRequest& request, bool may_write, Time now,
                             std::vector<PlcCommand>& commands) {
  if (request.exception != ModbusException::kNone) return {request.exception};
  if (!request.written.empty() && !may_write) return {ModbusException::kFunction};
  if (request.address + request.count > ModbusTableSize(request.table))
    return {ModbusException::kAddress};
  const PlcView view = View(now);
  ModbusResult result;
  for (int i = 0; i < request.count; ++i) {
    const int address = request.address + i;
    if (request.table != ModbusTable::kHoldingRegisters) {
      result.values.push_back(ReadPlcInput(view, request.table, address));
      continue;
    }
    std::uint32_t& value = cells_[address / 2].value;
    const int shift = address % 2 == 0 ? 16 : 0;
    if (request.written.empty()) {
      result.values.push_back(static_cast<std::uint16_t>(value >> shift));
      continue;
    }
    value = (value & ~(0xFFFFU << shift)) | std::uint32_t{request.written[i]} << shift;
    if (shift != 0) continue;
    if (const std::optional<PlcCommand> command = Enter(address / 2, view))
      commands.push_back(*command);
  }
  return result;
}

std::optional<PlcCommand> PlcImage::Enter(int cell_index, const PlcView& view) {
  CommandCell& cell = cells_[cell_index];
  const int slot = cell_index / kPlcCommandsPerCamera;
  const PlcCamera camera =
      HasCamera(view.snapshot, slot) ? view.snapshot.cameras[slot] : PlcCamera();
  const bool names_alarm = (camera.stop || camera.warning) && cell.value != 0 &&
                           cell.value == static_cast<std::uint32_t>(camera.event_id);
  // PLCs write in every cycle. A number that was already there is no answer to what has happened
  // since, whether that is its alarm, a graver action or a follower.
  const bool changed = std::exchange(cell.last_entered, cell.value) != cell.value;
  if (!changed || !names_alarm) return std::nullopt;

  auto kind = static_cast<PlcCommand::Kind>(cell_index % kPlcCommandsPerCamera);
  const bool is_test = camera.event_id == kPlcTestEvent;
  if (kind == PlcCommand::Kind::kAcknowledge && is_test) return std::nullopt;
  if (is_test) {
    EndTest();
    kind = PlcCommand::Kind::kEndTest;
  }
  return PlcCommand{kind, slot, camera.event_id};
}

}  // namespace beltwatch
