#include "beltwatch/alarm/latch_file.h"

#include <fcntl.h>

#include <nlohmann/json.hpp>

#include "beltwatch/core/checksum.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/json.h"

namespace beltwatch {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::int64_t kSlots = 4;
constexpr std::int64_t kSlotBytes = 128 << 10;

std::string Trouble(const std::filesystem::path& path, int code) {
  return fmt::format("{}: cannot be written, so a stop would not survive a restart: {}",
                     path.string(), std::generic_category().message(code));
}

Json Encode(const Alarm& alarm) {
  return {{"event", alarm.event_id},
          {"camera", alarm.camera},
          {"plc_slot", alarm.plc_slot},
          {"stop", alarm.action == AlarmAction::kStop},
          {"wedged", alarm.wedged},
          {"time", UtcText(alarm.time)},
          {"frame", alarm.frame},
          {"class", alarm.class_name},
          {"score", alarm.score},
          {"size_mm", NumberOrNull(alarm.size_mm, 3)},
          {"acknowledged", alarm.acknowledged},
          {"followers", alarm.followers},
          {"travelled_m", NumberOrNull(alarm.travelled_m, 3)}};
}

Alarm Decode(const Json& json) {
  const auto number = [&](const char* key) {
    return json.at(key).is_null() ? std::nullopt : std::optional(json.at(key).get<double>());
  };
  return {.event_id = json.at("event"),
          .camera = json.at("camera"),
          .plc_slot = json.at("plc_slot"),
          .action = json.at("stop") == true ? AlarmAction::kStop : AlarmAction::kWarn,
          .wedged = json.at("wedged"),
          .time = ParseUtc(json.at("time").get<std::string>()),
          .frame = json.at("frame"),
          .class_name = json.at("class"),
          .score = json.at("score"),
          .size_mm = number("size_mm"),
          .acknowledged = json.at("acknowledged"),
          .followers = json.at("followers"),
          .travelled_m = number("travelled_m")};
}

// A slot is one line: a checksum, then the JSON that it is of.
std::optional<Json> ReadSlot(std::string_view slot) {
  slot = slot.substr(0, slot.find('\n'));
  const std::string_view sum = slot.substr(0, Checksum("").size());
  slot.remove_prefix(sum.size());
  return Checksum(slot) == sum && !slot.empty() ? std::optional(Json::parse(slot)) : std::nullopt;
}

}  // namespace

LatchFile::LatchFile(std::filesystem::path path) : path_(std::move(path)) {
  Recover();
  Save(recovered_);
  syncer_ = std::jthread([this](const std::stop_token& stop) { Sync(stop); });
}

void LatchFile::Recover() {
  const Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && errno == ENOENT) return;
  if (!file) {
    throw Error("{}: cannot be read: {}", path_.string(), std::generic_category().message(errno));
  }
  bool blank = true;
  for (std::int64_t i = 0; i < kSlots; ++i) {
    std::string bytes(kSlotBytes, '\0');
    if (pread(file.get(), bytes.data(), bytes.size(), i * kSlotBytes) < 0) bytes = "unreadable";
    blank = blank && bytes.find_first_not_of('\0') == std::string::npos;
    const std::optional<Json> slot = ReadSlot(bytes);
    if (!slot) continue;
    if (slot->at("format") != kFormatVersion) {
      throw Error("{}: was written by a later release", path_.string());
    }
    if (slot->at("generation") <= generation_) continue;
    generation_ = slot->at("generation");
    recovered_.clear();
    for (const Json& alarm : slot->at("alarms")) recovered_.push_back(Decode(alarm));
  }
  if (generation_ == 0 && !blank) {
    damage_ =
        fmt::format("{}: was damaged, so alarms from before the start may be lost", path_.string());
  }
}

bool LatchFile::Allocate() {
  if (!file_) file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644));
  const int code = file_ ? posix_fallocate(file_.get(), 0, kSlots * kSlotBytes) : errno;
  if (code != 0) SetFault(Trouble(path_, code));
  return code == 0;
}

void LatchFile::Save(const std::vector<Alarm>& alarms) {
  failing_ = true;
  allocated_ = allocated_ || Allocate();
  if (!allocated_) return;
  Json slot = {
      {"format", kFormatVersion}, {"generation", generation_ + 1}, {"alarms", Json::array()}};
  for (const Alarm& alarm : alarms) slot["alarms"].push_back(Encode(alarm));
  const std::string text = JsonText(slot);
  const std::string line = Checksum(text) + text + '\n';
  errno = EFBIG;
  if (std::ssize(line) > kSlotBytes ||
      pwrite(file_.get(), line.data(), line.size(), generation_ % kSlots * kSlotBytes) !=
          std::ssize(line)) {
    SetFault(Trouble(path_, errno));
    return;
  }
  ++generation_;
  failing_ = false;
  const std::scoped_lock lock(mutex_);
  fault_.clear();
  unsynced_ = true;
  saved_.notify_one();
}

void LatchFile::Sync(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (saved_.wait(lock, stop, [&] { return unsynced_; })) {
    unsynced_ = false;
    lock.unlock();
    if (fsync(file_.get()) != 0) SetFault(Trouble(path_, errno));
    lock.lock();
  }
}

void LatchFile::SetFault(std::string fault) {
  const std::scoped_lock lock(mutex_);
  fault_ = std::move(fault);
}

std::string LatchFile::fault() const {
  const std::scoped_lock lock(mutex_);
  return fault_.empty() ? damage_ : fault_;
}

}  // namespace beltwatch
