#include <fmt/ranges.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/output.h"
#include "beltwatch/core/files.h"
#include "beltwatch/dataset/dataset.h"
#include "beltwatch/store/export.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

struct EventsArguments {
  fs::path store;
  fs::path out;
  EventFilter filter;
  int limit = 50;
  bool json = false;
};

// Adds an option whose text `take` reads, and makes its Error one of usage.
void AddParsedOption(CLI::App& command, const std::string& name, const std::string& help,
                     const std::function<void(const std::string&)>& take) {
  const auto checked = [name, take](const std::string& text) {
    try {
      take(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  command.add_option_function<std::string>(name, checked, help);
}

void AddFilterOptions(CLI::App& command, EventFilter& filter) {
  command.add_option("--camera", filter.camera, "Only this camera's events");
  command.add_option("--class", filter.class_name, "Only those detected as this class");
  command.add_option("--action", filter.action, "Only those that led to this")
      ->check(CLI::IsMember({"log", "warn", "stop"}));
  command.add_option("--min-size", filter.min_size_mm, "Only those of at least this many mm")
      ->check(Between(0, 1e6));
  AddParsedOption(command, "--verdict",
                  fmt::format("Only those judged so: {}", fmt::join(kVerdictNames, ", ")),
                  [&filter](const std::string& text) { filter.verdicts = {ParseVerdict(text)}; });
  AddParsedOption(command, "--from",
                  "From this UTC date, or a time such as 2027-01-02T06:00:00+08:00",
                  [&filter](const std::string& text) { filter.from = ParseUtc(text); });
  AddParsedOption(command, "--to", "Up to this date or time, but not including it",
                  [&filter](const std::string& text) { filter.to = ParseUtc(text); });
}

Json PathOrNull(const fs::path& path) { return path.empty() ? Json() : Json(path.string()); }

void List(const EventStore& store, const EventsArguments& arguments) {
  const EventPage page = store.ListEvents(arguments.filter, arguments.limit);
  for (const StoredEvent& event : page.events) {
    const std::string_view verdict = VerdictName(event.judgement.verdict);
    if (arguments.json) {
      PrintJson({{"id", event.id},
                 {"time", UtcText(event.time)},
                 {"camera", event.camera},
                 {"kind", event.kind},
                 {"class", event.class_name},
                 {"score", Rounded(event.score, 3)},
                 {"size_mm", NumberOrNull(event.size_mm, 0)},
                 {"action", event.action},
                 {"box", BoxJson(event.box)},
                 {"verdict", verdict},
                 {"model", event.context.model},
                 {"picture", PathOrNull(event.picture)},
                 {"clip", PathOrNull(event.clip)}});
    } else {
      PrintLine(fmt::format("{:>8}  {}  {:4}  {:>7}  {:11}  {} on {}", event.id,
                            UtcText(event.time), event.action,
                            event.size_mm ? fmt::format("{:.0f} mm", *event.size_mm) : "",
                            event.judgement.verdict == EventVerdict::kNone ? "" : verdict,
                            event.class_name, event.camera));
    }
  }
  if (page.events.empty()) PrintNote("No event matches");
  if (!page.next.empty()) PrintNote("There are older ones; raise --limit, or export them as CSV");
}

void WriteCsv(const EventStore& store, const EventsArguments& arguments) {
  const fs::path& out = arguments.out;
  // No file of a store has this extension, so none can be overwritten.
  if (Lowercase(out.extension()) != ".csv") throw CLI::ValidationError("OUT", "must end in .csv");
  PendingFile pending(out);
  std::ofstream file(pending.path(), std::ios::binary);
  const std::int64_t count = ExportEventsCsv(store, arguments.filter, [&](std::string_view text) {
    if (!(file << text << std::flush)) {
      throw Error("{}: cannot be written: {}", out.string(),
                  std::generic_category().message(errno));
    }
  });
  pending.Commit();
  if (arguments.json) return PrintJson({{"events", count}});
  PrintLine(fmt::format("Wrote {} to {}", Counted(count, "event"), out.string()));
}

void WriteVerdicts(const EventStore& store, const EventsArguments& arguments) {
  const VerdictExport summary = ExportVerdicts(store, arguments.filter, arguments.out);
  if (!summary.need_boxes.empty()) {
    PrintNote(fmt::format("Left out until the boxes of their other objects are checked: events {}",
                          fmt::join(summary.need_boxes, ", ")));
  }
  if (!summary.lack_pictures.empty()) {
    PrintNote(fmt::format("Left out for want of a picture: events {}",
                          fmt::join(summary.lack_pictures, ", ")));
  }
  if (arguments.json) {
    return PrintJson({{"images", summary.pictures},
                      {"backgrounds", summary.backgrounds},
                      {"boxes", summary.boxes},
                      {"need_boxes", summary.need_boxes},
                      {"lack_pictures", summary.lack_pictures}});
  }
  for (const auto& [name, count] : summary.boxes) PrintLine(fmt::format("{:>9}  {}", count, name));
  PrintLine(fmt::format("Wrote {} ({} without objects) to {}", Counted(summary.pictures, "picture"),
                        summary.backgrounds, arguments.out.string()));
}

}  // namespace

void AddEventsCommand(CLI::App& app) {
  CLI::App* events =
      app.add_subcommand("events", "List and export the events that serve has stored");
  events->footer("Example:\n  beltwatch events list store --action stop");
  events->require_subcommand(1);
  auto arguments = std::make_shared<EventsArguments>();
  const auto add = [&](const std::string& name, const std::string& purpose,
                       const std::string& example,
                       void (*work)(const EventStore&, const EventsArguments&)) {
    CLI::App* command =
        AddCommand(*events, name, purpose, "beltwatch events " + example, arguments->json);
    command->add_option("STORE", arguments->store, "The store's folder, which may be in use")
        ->required();
    AddFilterOptions(*command, arguments->filter);
    command->callback([arguments, work] {
      work(EventStore({.path = arguments->store, .read_only = true}), *arguments);
    });
    return command;
  };
  add("list", "Show the newest events", "list store --class iron --min-size 100", List)
      ->add_option("--limit", arguments->limit, "How many")
      ->check(Between(1, kMaxPageSize));
  add("csv", "Export events for a spreadsheet",
      "csv store january.csv --from 2027-01-01 --to 2027-02-01", WriteCsv)
      ->add_option("OUT", arguments->out, "The .csv file to write")
      ->required();
  add("dataset", "Export judged events as a dataset to train on", "dataset store judged",
      WriteVerdicts)
      ->add_option("OUT", arguments->out, "A new or empty folder")
      ->required();
}

}  // namespace beltwatch
