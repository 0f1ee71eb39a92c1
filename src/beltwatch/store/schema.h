#pragma once

#include "beltwatch/store/sql.h"

namespace beltwatch {

inline constexpr int kStoreFormat = 1;

// The format that the database is in, or 0 if it is empty. Throws SQLite's "not a database" for
// another program's file.
int StoreFormatOf(const sql::Database& database);

// Makes an empty database a store.
void CreateStoreSchema(sql::Database& database);

}  // namespace beltwatch
