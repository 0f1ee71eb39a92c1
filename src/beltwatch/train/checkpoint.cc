#include "beltwatch/train/checkpoint.h"

#include <nlohmann/json.hpp>

#include "beltwatch/core/checksum.h"
#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"

// The file is one line of JSON, then the learner's state.
namespace beltwatch {
namespace {

constexpr int kFormatVersion = 1;
constexpr size_t kMaxFileBytes = size_t{8} << 30;

using Json = nlohmann::json;

Json ToJson(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

std::optional<double> NumberOrNothing(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

}  // namespace

void Checkpoint::Save(const RunState& state, const Resumable& learner) const {
  std::string bytes = learner.Save();
  Json header = {{"format", kFormatVersion},           {"fingerprint", fingerprint_},
                 {"crc32", Checksum(bytes)},           {"pictures", state.pictures},
                 {"elapsed_s", state.elapsed.count()}, {"history", Json::array()}};
  for (const auto& [epoch, losses, ap50, ap50_95] : state.history) {
    header["history"].push_back(
        {epoch, losses.box, losses.objectness, losses.classes, ToJson(ap50), ToJson(ap50_95)});
  }
  WriteFile(path_, bytes.insert(0, header.dump() + '\n'), Flush::kYes);
}

std::optional<RunState> Checkpoint::Resume(Resumable& learner) const {
  if (!std::filesystem::exists(path_)) return std::nullopt;
  std::string bytes = ReadFile(path_, kMaxFileBytes);
  const auto refuse = [&](std::string_view cause) {
    return Error("{}: {}; delete it to start afresh", path_.string(), cause);
  };
  try {
    const size_t header_size = bytes.find('\n') + 1;
    const Json header = Json::parse(bytes.substr(0, header_size));
    bytes.erase(0, header_size);
    if (header.at("format") != kFormatVersion) throw refuse("is from another release");
    if (header.at("crc32") != Checksum(bytes)) throw refuse("is damaged");
    if (header.at("fingerprint") != fingerprint_) {
      throw refuse("is of an unfinished run with other data or settings");
    }
    RunState state{header.at("pictures"), Seconds(header.at("elapsed_s").get<double>())};
    for (const Json& point : header.at("history")) {
      state.history.push_back({point.at(0),
                               {point.at(1), point.at(2), point.at(3)},
                               NumberOrNothing(point.at(4)),
                               NumberOrNothing(point.at(5))});
    }
    learner.Restore(bytes);
    return state;
  } catch (const Json::exception&) {
    throw refuse("is damaged");
  }
}

}  // namespace beltwatch
