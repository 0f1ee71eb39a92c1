#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "beltwatch/store/folder.h"
#include "beltwatch/store/sql.h"

namespace beltwatch {

// A store's two connections, and what becomes of their failures. Readers never wait for the writer.
// It opens the database when first used, and tries again at each use until that works.
class StoreDatabase {
 public:
  using Work = std::function<void(sql::Database&)>;

  StoreDatabase(StoreFolder folder, bool read_only);

  // Each runs `work` in one transaction. A failure of SQLite or of the file system in it is noted
  // as the fault and thrown as StoreFault; corruption also sets the database aside.
  void Read(const Work& work) { Run(reader_, work); }
  void Write(const Work& work);

  // Notices a database that was deleted while open, and a damaged one that has been taken away.
  void CheckFiles();

  // The last failure, until a write succeeds, and the last damage. Neither waits for the database.
  std::string failure() const;
  std::string damage() const;

 private:
  struct Connection {
    std::mutex mutex;
    std::optional<sql::Database> database;
  };

  void Run(Connection& connection, const Work& work);
  // Reports the exception in flight, which came from the connections opened as `generation`.
  [[noreturn]] void Fail(int generation);

  // These need both connections' mutexes.
  void Open();
  void Connect();
  void Close();
  void SetAside(const std::string& cause);

  StoreFolder folder_;
  bool read_only_;
  Connection writer_;
  Connection reader_;
  int generation_ = 0;  // Changes under both mutexes.

  mutable std::mutex fault_mutex_;
  std::string failure_;
  std::string damage_;
  std::filesystem::path aside_;
};

}  // namespace beltwatch
