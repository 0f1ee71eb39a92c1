#include "beltwatch/store/event_rows.h"

#include <sqlite3.h>

#include <nlohmann/json.hpp>

namespace beltwatch {
namespace {

using nlohmann::json;

std::string Text(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

json Encode(const Box& box) { return {box.x1, box.y1, box.x2, box.y2}; }
Box DecodeBox(const json& box) { return {box.at(0), box.at(1), box.at(2), box.at(3)}; }

json Encode(const std::vector<NamedBox>& boxes) {
  json list = json::array();
  for (const auto& [name, box] : boxes) list.push_back({{"class", name}, {"box", Encode(box)}});
  return list;
}

std::vector<NamedBox> DecodeBoxes(const json& list) {
  std::vector<NamedBox> boxes;
  for (const json& item : list) boxes.push_back({item.at("class"), DecodeBox(item.at("box"))});
  return boxes;
}

std::string CornersText(const std::optional<BeltCorners>& corners) {
  json list;
  if (!corners) return Text(list);
  for (const cv::Point2d& corner : *corners) list.push_back({corner.x, corner.y});
  return Text(list);
}

std::optional<BeltCorners> DecodeCorners(const json& list) {
  if (list.is_null()) return std::nullopt;
  BeltCorners corners;
  for (size_t i = 0; i < corners.size(); ++i) corners[i] = {list.at(i).at(0), list.at(i).at(1)};
  return corners;
}

std::optional<std::string> JudgementText(const Judgement& judgement) {
  if (judgement.verdict == EventVerdict::kNone) return std::nullopt;
  return Text({{"class", judgement.class_name},
               {"boxes", judgement.boxes ? Encode(*judgement.boxes) : json()},
               {"note", judgement.note},
               {"who", judgement.who},
               {"time_ms", judgement.time.time_since_epoch().count()}});
}

Judgement DecodeJudgement(int verdict, const json& value) {
  Judgement judgement{
      .verdict = static_cast<EventVerdict>(verdict),
      .class_name = value.at("class"),
      .note = value.at("note"),
      .who = value.at("who"),
      .time = UtcTime(std::chrono::milliseconds(value.at("time_ms").get<std::int64_t>()))};
  if (!value.at("boxes").is_null()) judgement.boxes = DecodeBoxes(value.at("boxes"));
  return judgement;
}

StoredEvent DecodeEvent(const sql::Statement& row, const StoreFolder& folder) {
  const auto text = [&](const char* column) { return row.getColumn(column).getString(); };
  StoredEvent event;
  event.id = row.getColumn("id").getInt64();
  event.time = sql::TimeIn(row.getColumn("time_ms"));
  event.camera = text("camera");
  event.kind = text("kind");
  event.action = text("action");
  event.class_name = text("class");
  event.score = static_cast<float>(row.getColumn("score").getDouble());
  if (!row.isColumnNull("size_mm")) event.size_mm = row.getColumn("size_mm").getDouble();
  const json geometry = json::parse(text("geometry"));
  event.picture_size = {geometry.at("width"), geometry.at("height")};
  event.box = DecodeBox(geometry.at("box"));
  event.others = DecodeBoxes(geometry.at("others"));
  event.context = {text("model"), text("settings"),
                   DecodeCorners(json::parse(text("belt_corners")))};
  if (!row.isColumnNull("judgement")) {
    event.judgement =
        DecodeJudgement(row.getColumn("verdict").getInt(), json::parse(text("judgement")));
  }
  const std::filesystem::path picture = text("picture");
  if (picture.has_filename()) event.picture = folder.Shelf(event.id) / picture.filename();
  if (row.getColumn("clip_bytes").getInt64() > 0) event.clip = folder.Clip(event.id);
  return event;
}

// The id of the row of `table` that has these values, which is added if there is none.
template <typename... Values>
std::int64_t Intern(const sql::Database& database, const std::string& table,
                    const std::string& columns, const Values&... values) {
  std::string marks = "?";
  for (size_t i = 1; i < sizeof...(values); ++i) marks += ", ?";
  const std::optional<std::int64_t> id = sql::Number(
      database, "SELECT id FROM " + table + " WHERE (" + columns + ") = (" + marks + ")",
      values...);
  if (id) return *id;
  sql::Execute(database, "INSERT INTO " + table + " (" + columns + ") VALUES (" + marks + ")",
               values...);
  return database.getLastInsertRowid();
}

}  // namespace

int SizeBandOf(std::optional<double> size_mm) {
  int band = -1;
  for (const int lower_end : kSizeBandsMm) {
    if (size_mm >= lower_end) band = lower_end;
  }
  return band;
}

std::vector<StoredEvent> ReadEventRows(const sql::Database& database, const StoreFolder& folder,
                                       const std::vector<std::int64_t>& ids) {
  sql::Statement row(
      database,
      "SELECT e.*, camera, kind, action, class, verdict, model, settings, belt_corners"
      " FROM events e JOIN facets f ON f.id = facet JOIN contexts c ON c.id = context"
      " WHERE e.id = ?");
  std::vector<StoredEvent> events;
  for (const std::int64_t id : ids) {
    row.reset();
    row.bind(1, id);
    try {
      if (row.executeStep()) events.push_back(DecodeEvent(row, folder));
    } catch (const json::exception&) {
      throw SQLite::Exception("event " + std::to_string(id) + " is garbled", SQLITE_CORRUPT);
    }
  }
  return events;
}

void WriteEventRow(const sql::Database& database, const StoredEvent& event, double open_s) {
  const std::int64_t facet =
      Intern(database, "facets", "camera, kind, action, class, verdict, size_band_mm", event.camera,
             event.kind, event.action, event.class_name, event.judgement.verdict,
             SizeBandOf(event.size_mm));
  const std::int64_t context =
      Intern(database, "contexts", "model, settings, belt_corners", event.context.model,
             event.context.settings, CornersText(event.context.belt_corners));
  const std::string geometry = Text({{"width", event.picture_size.width},
                                     {"height", event.picture_size.height},
                                     {"box", Encode(event.box)},
                                     {"others", Encode(event.others)}});
  sql::Execute(database,
               "INSERT INTO events VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, 0, 0, ?10)"
               " ON CONFLICT (id) DO UPDATE SET facet = ?4, context = ?5, score = ?6, size_mm = ?7,"
               " geometry = ?8, picture = ?9, judgement = ?10",
               event.id, event.time, open_s, facet, context, double{event.score}, event.size_mm,
               geometry, event.picture.filename().string(), JudgementText(event.judgement));
}

}  // namespace beltwatch
