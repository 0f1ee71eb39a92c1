#pragma once

#include "beltwatch/store/folder.h"
#include "beltwatch/store/records.h"
#include "beltwatch/store/sql.h"

namespace beltwatch {

// The value of facets.size_band_mm for a size.
int SizeBandOf(std::optional<double> size_mm);

// The events with these ids, in that order, leaving out any that do not exist.
std::vector<StoredEvent> ReadEventRows(const sql::Database& database, const StoreFolder& folder,
                                       const std::vector<std::int64_t>& ids);

// Adds or changes an event's row. A change leaves its times, and the sizes of its files, alone.
void WriteEventRow(const sql::Database& database, const StoredEvent& event, double open_s);

}  // namespace beltwatch
