#pragma once

// Statements with their values bound. Only this folder may include it.

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <optional>
#include <type_traits>

#include "beltwatch/core/utc.h"

namespace beltwatch::sql {

using Database = SQLite::Database;
using Statement = SQLite::Statement;

// A time is kept as milliseconds since 1970, and an enum as its number.
template <typename T>
void Bind(Statement& statement, int index, const T& value) {
  if constexpr (requires { value.has_value(); }) {
    if (value) Bind(statement, index, *value);
  } else if constexpr (std::is_same_v<T, UtcTime>) {
    Bind(statement, index, value.time_since_epoch().count());
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    statement.bind(index, static_cast<std::int64_t>(value));
  } else {
    statement.bind(index, value);
  }
}

template <typename... Values>
Statement Query(const Database& database, const std::string& text, const Values&... values) {
  Statement statement(database, text);
  [[maybe_unused]] int index = 0;
  (Bind(statement, ++index, values), ...);
  return statement;
}

// Returns how many rows changed.
template <typename... Values>
int Execute(const Database& database, const std::string& text, const Values&... values) {
  return Query(database, text, values...).exec();
}

// The first column of the first row, if there is one.
template <typename... Values>
std::optional<std::int64_t> Number(const Database& database, const std::string& text,
                                   const Values&... values) {
  Statement row = Query(database, text, values...);
  if (!row.executeStep()) return std::nullopt;
  return row.getColumn(0).getInt64();
}

inline UtcTime TimeIn(const SQLite::Column& column) {
  return UtcTime(std::chrono::milliseconds(column.getInt64()));
}

}  // namespace beltwatch::sql
