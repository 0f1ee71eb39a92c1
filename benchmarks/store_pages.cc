// store_pages STORE: prints a JSON line with the CPU time of a page for every mix of filters.

#include "beltwatch/store/event_store.h"
#include "cpu_time.h"

namespace beltwatch {
namespace {

constexpr int kPageSize = 50;

// One way to set one filter. Each filter has values that are common, rare and absent.
struct Choice {
  const char* name;
  void (*apply)(EventFilter&);
};
#define CHOICE(statement)                           \
  Choice {                                          \
    #statement, [](EventFilter& f) { f.statement; } \
  }

const std::vector<std::vector<Choice>> kFilters = {
    {CHOICE(camera = "belt-0"), CHOICE(camera = "absent")},
    {CHOICE(class_name = "stone"), CHOICE(class_name = "wood")},
    {CHOICE(kind = "wedged")},
    {CHOICE(action = "stop")},
    {CHOICE(verdicts = {EventVerdict::kNone}), CHOICE(verdicts = {EventVerdict::kMissed})},
    {CHOICE(min_size_mm = 99.9), CHOICE(min_size_mm = 299.99), CHOICE(min_size_mm = 5000)},
    {CHOICE(from = ParseUtc("2026-12-01")), CHOICE(to = ParseUtc("2026-02-01"))},
};

void TimePages(const EventStore& store, const EventFilter& filter, const std::string& name,
               size_t next) {
  if (next < kFilters.size()) {
    TimePages(store, filter, name, next + 1);
    for (const Choice& choice : kFilters[next]) {
      EventFilter narrower = filter;
      choice.apply(narrower);
      TimePages(store, narrower, name + choice.name + "; ", next + 1);
    }
    return;
  }
  EventPage page;
  for (int number = 1; number <= 2 && (number == 1 || !page.next.empty()); ++number) {
    const double ms = CpuMs(1, [&] { page = store.ListEvents(filter, kPageSize, page.next); });
    fmt::println(R"({{"filter": {:?}, "events": {}, "ms": {}}})", name, page.events.size(), ms);
  }
}

}  // namespace
}  // namespace beltwatch

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  beltwatch::TimePages(beltwatch::EventStore({.path = argv[1], .read_only = true}), {}, "", 0);
}
