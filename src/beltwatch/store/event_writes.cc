// The methods of EventStore that add to an event.

#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "beltwatch/core/checksum.h"
#include "beltwatch/dataset/annotation.h"
#include "beltwatch/media/clip.h"
#include "beltwatch/store/event_rows.h"
#include "beltwatch/store/parts.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestNote = 4000;
constexpr size_t kLongestClassName = 200;
constexpr size_t kMostBoxes = 500;
constexpr size_t kConvertedClipsKept = 16;

bool IsFinite(const Box& box) { return std::isfinite(box.x1 + box.y1 + box.x2 + box.y2); }

void CheckRecord(const EventRecord& event) {
  if (event.id < 1) throw Error("an event's id is {}; it must be at least 1", event.id);
  const bool finite = IsFinite(event.box) &&
                      std::ranges::all_of(event.others, IsFinite, &NamedBox::box) &&
                      std::isfinite(event.score + event.size_mm.value_or(0));
  if (!finite) throw Error("event {} has a number that is not finite", event.id);
}

std::string CheckedClassName(const std::string& name) {
  if (name.size() > kLongestClassName) {
    throw Error("a class name has {} bytes; the limit is {}", name.size(), kLongestClassName);
  }
  return ClassName(name);
}

Judgement Checked(Judgement judgement, const EventRecord& event) {
  if (judgement.verdict == EventVerdict::kNone)
    return {.who = judgement.who, .time = judgement.time};
  if (judgement.note.size() > kLongestNote) {
    throw Error("the note has {} bytes; the limit is {}", judgement.note.size(), kLongestNote);
  }
  if ((judgement.verdict == EventVerdict::kOtherClass) == judgement.class_name.empty()) {
    throw Error("a class goes with the verdict other-class, and with no other");
  }
  if (!judgement.class_name.empty()) judgement.class_name = CheckedClassName(judgement.class_name);
  const bool shows_object =
      judgement.boxes ? !judgement.boxes->empty() : judgement.verdict != EventVerdict::kMissed;
  if (!shows_object && judgement.verdict != EventVerdict::kFalse) {
    throw Error("the verdict {} needs a box around the object", VerdictName(judgement.verdict));
  }
  if (!judgement.boxes) return judgement;
  if (judgement.boxes->size() > kMostBoxes) {
    throw Error("there are {} boxes; the limit is {}", judgement.boxes->size(), kMostBoxes);
  }
  for (auto& [name, box] : *judgement.boxes) {
    name = CheckedClassName(name);
    const Box inside = Intersection(box, Box::Of(event.picture_size));
    if (!IsFinite(box) || inside.area() <= 0) {
      throw Error("the box [{}, {}, {}, {}] covers none of the {}x{} picture", box.x1, box.y1,
                  box.x2, box.y2, event.picture_size.width, event.picture_size.height);
    }
    box = inside;
  }
  return judgement;
}

// What an event that is already stored becomes.
StoredEvent Updated(StoredEvent stored, const EventRecord& update, bool new_picture) {
  if (stored.judgement.verdict != EventVerdict::kNone) {
    stored.action = update.action;
    stored.size_mm = update.size_mm;
    return stored;
  }
  EventRecord record = update;
  if (!new_picture && !stored.picture.empty()) {
    record.picture_size = stored.picture_size;
    record.box = stored.box;
    record.others = stored.others;
  }
  static_cast<EventRecord&>(stored) = record;
  return stored;
}

// A file in the scratch folder that is removed unless it has been moved away.
struct ScratchFile {
  ~ScratchFile() {
    std::error_code ignored;
    fs::remove(path, ignored);
  }
  fs::path path;
};

}  // namespace

void EventStore::PutEvent(const EventRecord& event, std::string_view jpeg) {
  CheckRecord(event);
  const StoreFolder& folder = parts_->folder;
  fs::path replaced;
  parts_->database.Write([&](sql::Database& database) {
    const std::vector<StoredEvent> earlier = ReadEventRows(database, folder, {event.id});
    StoredEvent stored =
        earlier.empty() ? StoredEvent{event} : Updated(earlier[0], event, !jpeg.empty());
    const bool takes_picture = !jpeg.empty() && (stored.judgement.verdict == EventVerdict::kNone ||
                                                 stored.picture.empty());
    if (takes_picture) {
      // Named for its content, so that a crash cannot leave one picture with another's box.
      const fs::path picture =
          folder.Shelf(event.id) / fmt::format("{}-{}.jpg", event.id, Checksum(jpeg));
      fs::create_directories(folder.scratch());
      const ScratchFile file{folder.scratch() / picture.filename()};
      StoreFile(file.path, O_WRONLY | O_CREAT | O_TRUNC).Overwrite(jpeg);
      folder.Keep(file.path, picture);
      if (stored.picture != picture) replaced = std::exchange(stored.picture, picture);
    }
    WriteEventRow(database, stored, parts_->OpenSeconds());
    if (!takes_picture) return;
    sql::Execute(database, "UPDATE events SET picture_bytes = ? WHERE id = ?", jpeg.size(),
                 event.id);
  });
  std::error_code ignored;
  if (!replaced.empty()) fs::remove(replaced, ignored);
}

bool EventStore::PutClip(std::int64_t id, const std::function<void(const fs::path&)>& write) {
  if (parts_->under_floor) return false;
  const StoreFolder& folder = parts_->folder;
  const ScratchFile file{folder.scratch() / folder.Clip(id).filename()};
  write(file.path);
  bool kept = false;
  parts_->database.Write([&](sql::Database& database) {
    kept = sql::Execute(database, "UPDATE events SET clip_bytes = ? WHERE id = ?",
                        fs::file_size(file.path), id) > 0;
    if (kept) folder.Keep(file.path, folder.Clip(id));
  });
  return kept;
}

bool EventStore::Judge(std::int64_t id, const Judgement& judgement) {
  bool found = false;
  parts_->database.Write([&](sql::Database& database) {
    for (StoredEvent& event : ReadEventRows(database, parts_->folder, {id})) {
      found = true;
      event.judgement = Checked(judgement, event);
      WriteEventRow(database, event, parts_->OpenSeconds());
      std::string detail(VerdictName(judgement.verdict));
      if (!event.judgement.class_name.empty()) detail += " " + event.judgement.class_name;
      if (!event.judgement.note.empty()) detail += ": " + event.judgement.note;
      InsertAudit(database, {0, judgement.time, judgement.who, "verdict", event.camera, id, detail},
                  parts_->OpenSeconds());
    }
  });
  return found;
}

fs::path EventStore::BrowserClip(std::int64_t id) {
  const std::optional<StoredEvent> event = FindEvent(id);
  if (!event || event->clip.empty()) return {};
  if (BrowsersPlay(event->clip)) return event->clip;
  const std::scoped_lock lock(parts_->conversion_mutex);
  std::deque<fs::path>& converted = parts_->converted_clips;
  fs::path copy = parts_->folder.scratch() / fmt::format("{}-h264.mp4", id);
  if (std::erase(converted, copy) == 0) ConvertClip(event->clip, copy);
  converted.push_back(copy);
  if (converted.size() > kConvertedClipsKept) {
    std::error_code ignored;
    fs::remove(converted.front(), ignored);
    converted.pop_front();
  }
  return copy;
}

}  // namespace beltwatch
