#include "beltwatch/store/database.h"

#include <SQLiteCpp/Transaction.h>
#include <sqlite3.h>

#include "beltwatch/store/event_store.h"
#include "beltwatch/store/schema.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;

constexpr int kBusyTimeoutMs = 5000;

bool IsCorruption(const SQLite::Exception& error) {
  const int code = error.getErrorCode() & 0xff;
  return code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
}

void RequireKnownFormat(int format, const fs::path& file) {
  if (format <= kStoreFormat) return;
  throw Error("{}: is in format {}, from a later beltwatch; this one reads up to format {}",
              file.string(), format, kStoreFormat);
}

}  // namespace

StoreDatabase::StoreDatabase(StoreFolder folder, bool read_only)
    : folder_(std::move(folder)), read_only_(read_only) {}

void StoreDatabase::Write(const Work& work) {
  if (read_only_) throw Error("{}: is open for reading only", folder_.root.string());
  Run(writer_, work);
  const std::scoped_lock lock(fault_mutex_);
  failure_.clear();
}

void StoreDatabase::Run(Connection& connection, const Work& work) {
  int generation = -1;
  try {
    std::unique_lock lock(connection.mutex);
    while (!connection.database) {
      lock.unlock();
      {
        const std::scoped_lock both(writer_.mutex, reader_.mutex);
        if (!connection.database) Open();
      }
      lock.lock();
    }
    generation = generation_;
    SQLite::Transaction transaction(
        *connection.database, &connection == &writer_ ? SQLite::TransactionBehavior::IMMEDIATE
                                                      : SQLite::TransactionBehavior::DEFERRED);
    work(*connection.database);
    transaction.commit();
  } catch (...) {
    Fail(generation);
  }
}

void StoreDatabase::Fail(int generation) {
  std::string message;
  try {
    try {
      throw;
    } catch (const SQLite::Exception& error) {
      message = fmt::format("{}: {}", folder_.database().string(), error.what());
      if (IsCorruption(error) && !read_only_) {
        const std::scoped_lock both(writer_.mutex, reader_.mutex);
        if (generation == generation_) SetAside(error.what());
      }
    }
  } catch (const fs::filesystem_error& error) {
    message = fmt::format("{}: {}", error.path1().string(), error.code().message());
  }
  const std::scoped_lock lock(fault_mutex_);
  failure_ = message;
  throw StoreFault("{}", message);
}

void StoreDatabase::Open() {
  try {
    try {
      Connect();
    } catch (const SQLite::Exception& error) {
      if (read_only_ || !IsCorruption(error)) throw;
      SetAside(error.what());
      Connect();
    }
  } catch (...) {
    Close();
    throw;
  }
}

void StoreDatabase::Connect() {
  const fs::path file = folder_.database();
  // SQLite takes an empty file for a new database, and would delete the log beside it.
  const bool lost = !fs::exists(file) || fs::is_empty(file);
  if (lost && (read_only_ || fs::exists(folder_.evidence()))) {
    throw SQLite::Exception("the file is empty or missing", SQLITE_NOTADB);
  }
  if (!read_only_) {
    fs::create_directories(folder_.scratch());
    sql::Database& writer = writer_.database.emplace(
        file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, kBusyTimeoutMs);
    // The log's files stay between runs, emptied by the size limit below, so that the store can be
    // read on a full disk and by a user who may not create them.
    int keep = 1;
    sqlite3_file_control(writer.getHandle(), "main", SQLITE_FCNTL_PERSIST_WAL, &keep);
    const int format = StoreFormatOf(writer);
    RequireKnownFormat(format, file);
    writer.exec(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
        " PRAGMA journal_size_limit = 8000000; PRAGMA cell_size_check = ON");
    if (format == 0) CreateStoreSchema(writer);
  }
  sql::Database& reader =
      reader_.database.emplace(file.string(), SQLite::OPEN_READONLY, kBusyTimeoutMs);
  RequireKnownFormat(StoreFormatOf(reader), file);
  reader.exec(
      "PRAGMA cache_size = -16384; PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON");
}

void StoreDatabase::Close() {
  reader_.database.reset();
  writer_.database.reset();
  ++generation_;
}

void StoreDatabase::SetAside(const std::string& cause) {
  if (writer_.database) {  // Closing would otherwise write the log into the damaged file.
    sqlite3_db_config(writer_.database->getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  }
  Close();
  const fs::path aside = folder_.SetAside();
  const std::scoped_lock lock(fault_mutex_);
  aside_ = aside;
  damage_ = fmt::format("{}: was damaged ({}); earlier events are kept in {}",
                        folder_.database().string(), cause, aside.string());
}

void StoreDatabase::CheckFiles() {
  std::error_code unknown;
  if (!fs::exists(folder_.database(), unknown)) {
    const std::scoped_lock both(writer_.mutex, reader_.mutex);
    Close();
  }
  std::unique_lock lock(fault_mutex_);
  const fs::path aside = aside_;
  lock.unlock();
  if (aside.empty() || fs::exists(aside, unknown)) return;
  lock.lock();
  if (aside == aside_) damage_.clear();
}

std::string StoreDatabase::failure() const {
  const std::scoped_lock lock(fault_mutex_);
  return failure_;
}

std::string StoreDatabase::damage() const {
  const std::scoped_lock lock(fault_mutex_);
  return damage_;
}

}  // namespace beltwatch
