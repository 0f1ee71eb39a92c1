#pragma once

#include "beltwatch/store/event_store.h"
#include "beltwatch/store/folder.h"
#include "beltwatch/store/sql.h"

namespace beltwatch {

// Removes a bounded amount of what is too old or takes too much room, and returns the bytes then in
// use. `shortfall_bytes` is how far the disk's free space is under the floor.
std::int64_t ApplyRetention(sql::Database& database, const StoreFolder& folder,
                            const StoreOptions& options, double open_s,
                            std::int64_t shortfall_bytes);

}  // namespace beltwatch
