#include "beltwatch/evaluate/event_scores.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace beltwatch {
namespace {

// A pass that an event may be of.
struct Link {
  double cost = 0;
  size_t pass = 0;
  size_t event = 0;

  auto operator<=>(const Link&) const = default;
};

// Best first.
std::vector<Link> PossibleLinks(const Recording& recording) {
  const std::vector<TruePass>& passes = recording.passes;
  std::vector<Link> links;
  for (size_t e = 0; e < recording.events.size(); ++e) {
    const Event& event = recording.events[e];
    const Seconds from = event.first_time - recording.tolerance;
    for (auto pass = std::ranges::lower_bound(passes, from, {}, &TruePass::time);
         pass != passes.end() && pass->time <= event.last_time + recording.tolerance; ++pass) {
      const Seconds outside =
          pass->time - std::clamp(pass->time, event.first_time, event.last_time);
      const Seconds off_middle = pass->time - (event.first_time + event.last_time) / 2;
      links.push_back({std::abs(outside.count()) + 0.1 * std::abs(off_middle.count()),
                       static_cast<size_t>(pass - passes.begin()), e});
    }
  }
  std::ranges::sort(links);
  return links;
}

struct Pairs {
  std::vector<std::optional<size_t>> event_of;
  std::vector<std::optional<size_t>> pass_of;

  bool Free(const Link& link) const { return !event_of[link.pass] && !pass_of[link.event]; }

  // Takes the best links first. Times that were typed a little early or late can then leave a pass
  // without an event while its neighbour has it, so chains of neighbours are made to move up.
  void Add(const std::vector<Link>& links) {
    std::vector<std::vector<size_t>> choices(event_of.size());
    for (const Link& link : links) {
      choices[link.pass].push_back(link.event);
      if (!Free(link)) continue;
      event_of[link.pass] = link.event;
      pass_of[link.event] = link.pass;
    }
    for (size_t pass = 0; pass < event_of.size(); ++pass) {
      if (!event_of[pass]) MakeRoom(pass, choices);
    }
  }

  void MakeRoom(size_t first, const std::vector<std::vector<size_t>>& choices) {
    std::map<size_t, size_t> wanted_by;
    std::vector<size_t> waiting = {first};
    for (size_t i = 0; i < waiting.size(); ++i) {
      for (const size_t event : choices[waiting[i]]) {
        if (!wanted_by.emplace(event, waiting[i]).second) continue;
        if (pass_of[event]) {
          waiting.push_back(*pass_of[event]);
          continue;
        }
        for (std::optional<size_t> freed = event; freed;) {
          const size_t pass = wanted_by[*freed];
          pass_of[*freed] = pass;
          std::swap(event_of[pass], freed);
        }
        return;
      }
    }
  }
};

}  // namespace

std::vector<Finding> JudgeEvents(const Recording& recording) {
  const std::vector<TruePass>& passes = recording.passes;
  const std::vector<Event>& events = recording.events;
  const std::vector<Link> links = PossibleLinks(recording);
  const auto alike = [&](size_t pass, size_t event) {
    return passes[pass].class_id == events[event].class_id;
  };
  Pairs pairs{std::vector<std::optional<size_t>>(passes.size()),
              std::vector<std::optional<size_t>>(events.size())};
  for (const bool same_class : {true, false}) {
    std::vector<Link> usable = links;
    std::erase_if(usable, [&](const Link& link) {
      return !pairs.Free(link) || alike(link.pass, link.event) != same_class;
    });
    pairs.Add(usable);
  }

  std::vector<Finding> findings;
  for (size_t pass = 0; pass < passes.size(); ++pass) {
    const std::optional<size_t> event = pairs.event_of[pass];
    const PassVerdict found =
        event && alike(pass, *event) ? PassVerdict::kHit : PassVerdict::kWrongClass;
    findings.push_back({event ? found : PassVerdict::kMiss, pass, event});
  }
  std::vector<std::optional<size_t>> repeats(events.size());
  for (const auto& [cost, pass, event] : links) {
    const std::optional<size_t> first = pairs.event_of[pass];
    if (first && !repeats[event] && events[*first].class_id == events[event].class_id) {
      repeats[event] = pass;
    }
  }
  for (size_t event = 0; event < events.size(); ++event) {
    if (pairs.pass_of[event]) continue;
    findings.push_back({repeats[event] ? PassVerdict::kDuplicate : PassVerdict::kFalseAlarm,
                        repeats[event], event});
  }
  return findings;
}

EventTally TallyEvents(std::span<const Recording> recordings, std::optional<int> class_id) {
  EventTally tally;
  for (const Recording& recording : recordings) {
    tally.hours += recording.hours;
    std::vector<bool> repeated(recording.passes.size());
    for (const auto& [verdict, pass_index, event_index] : JudgeEvents(recording)) {
      const TruePass* pass = pass_index ? &recording.passes[*pass_index] : nullptr;
      const Event* event = event_index ? &recording.events[*event_index] : nullptr;
      if (class_id && *class_id != (pass != nullptr ? pass->class_id : event->class_id)) continue;
      if (pass == nullptr) {
        ++tally.false_alarms;
      } else if (event == nullptr) {
        ++tally.passes;
      } else if (verdict == PassVerdict::kDuplicate) {
        ++tally.duplicates;
        if (!repeated[*pass_index]) --tally.once;
        repeated[*pass_index] = true;
      } else {
        ++tally.passes;
        ++tally.found;
        ++tally.once;
        if (verdict == PassVerdict::kWrongClass) ++tally.wrong_class;
        tally.delays_s.push_back((event->confirmed_time - pass->time).count());
        tally.confirmations_s.push_back((event->confirmed_time - event->first_time).count());
        if (pass->size_mm && event->size_mm) {
          tally.size_errors.push_back(std::abs(*event->size_mm / *pass->size_mm - 1));
        }
      }
    }
  }
  return tally;
}

}  // namespace beltwatch
