#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "beltwatch/store/test_store.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class DamageTest : public StoreTest {
 protected:
  fs::path File() const { return options.path / "events.sqlite"; }

  // Changes the bytes of a closed store's database.
  std::string Damage(const std::function<void(std::string&)>& change) {
    Close();
    fs::remove(File().concat("-wal"));
    std::string bytes = ReadFile(File(), 1 << 24);
    change(bytes);
    WriteFile(File(), bytes);
    return bytes;
  }

  fs::path Aside() const {
    for (const fs::path& part : fs::directory_iterator(options.path)) {
      if (part.filename().native().starts_with("damaged-")) return part;
    }
    return {};
  }
};

TEST_F(DamageTest, AnUnreadableFileIsKeptAsideAndReportedAndNoIdComesBack) {
  for (const size_t size : {size_t{0}, size_t{5000}}) {
    const std::int64_t old_id = Add();
    const std::string damaged = Damage([&](std::string& bytes) { bytes.assign(size, 'x'); });
    const std::int64_t id = Add();
    EXPECT_GT(id, old_id);
    EXPECT_THAT(Kept(), ElementsAre(id));
    EXPECT_EQ(ReadFile(Aside() / "events.sqlite", 1 << 24), damaged);
    EXPECT_FALSE(fs::is_empty(Aside() / "evidence/0"));
    store().Maintain();
    store().Maintain();
    EXPECT_THAT(store().status().fault, HasSubstr(Aside().string()));
    EXPECT_EQ(store().ListAudit({.action = "store-damaged"}, 10).size(), 1);
    fs::remove_all(Aside());
    store().Maintain();
    EXPECT_EQ(store().status().fault, "");
  }
}

TEST_F(DamageTest, DamageFoundLaterIsSetAsideToo) {
  Add();
  Damage([](std::string& bytes) {
    const size_t page = bytes.find("\"others\"") / 4096;
    bytes.replace(page * 4096, 4096, 4096, '\xff');
  });
  EXPECT_EQ(store().status().fault, "");
  EXPECT_THROW(store().ListEvents({}, 10), StoreFault);
  EXPECT_THAT(store().status().fault, HasSubstr("was damaged"));
  EXPECT_EQ(Add(), 2);
  EXPECT_THAT(Kept(), ElementsAre(2));
}

TEST_F(DamageTest, AReaderMovesNothing) {
  Add();
  Damage([](std::string& bytes) { bytes.assign(5000, 'x'); });
  EXPECT_THAT(ErrorOf([&] { EventStore reader({.path = options.path, .read_only = true}); }),
              HasSubstr("events.sqlite: file is not a database"));
  EXPECT_EQ(Aside(), "");
}

TEST_F(DamageTest, IdsOutliveTheirOwnFileAndTheDatabaseTogether) {
  Add();
  const std::int64_t never_stored = store().NextEventId();
  Damage([](std::string& bytes) { bytes.assign(5000, 'x'); });
  WriteFile(options.path / "event-ids", "beltwatch-ids 1 0000000000000000000 00000000\n");
  EXPECT_GT(store().NextEventId(), never_stored);
}

TEST_F(DamageTest, ADatabaseDeletedWhileOpenIsReplaced) {
  Add();
  fs::remove(File());
  store().Maintain();
  EXPECT_THAT(store().status().fault, HasSubstr("missing"));
  Add();
  Close();
  EXPECT_THAT(Kept(), ElementsAre(2));
}

// While it lives, no file can be written past its first bytes.
class NoRoom {
 public:
  NoRoom() {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit tight = {64, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
  }
  ~NoRoom() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

TEST_F(StoreTest, AFailingDiskIsAFaultThatClears) {
  Add();
  std::string picture_error, row_error, fault;
  std::int64_t id = 0;
  {
    const NoRoom no_room;
    for (int i = 0; i < 1500; ++i) id = store().NextEventId();
    picture_error = ErrorOf([&] { store().PutEvent(TestEvent(id), std::string(100, 'p')); });
    row_error = ErrorOf([&] { store().PutEvent(TestEvent(id), ""); });
    now += Seconds(5);
    store().Maintain();
    fault = store().status().fault;
  }
  EXPECT_THAT(picture_error, HasSubstr(".jpg: File too large"));
  EXPECT_THAT(row_error, HasSubstr("events.sqlite"));
  EXPECT_NE(fault, "");
  EXPECT_TRUE(fs::is_empty(options.path / "scratch-files"));
  store().PutEvent(TestEvent(id), "picture");
  EXPECT_EQ(store().status().fault, "");
  EXPECT_THAT(Kept(), ElementsAre(1, 1501));
}

TEST_F(StoreTest, AKilledWriterLosesNothingThatItReported) {
  std::vector<std::int64_t> reported;
  for (int round = 0; round < 12; ++round) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t child = fork();
    while (child == 0) {
      const std::int64_t id = Add(2000, 2000);
      if (write(ends[1], &id, sizeof id) < 0) _exit(1);
    }
    close(ends[1]);
    std::int64_t id = 0;
    for (int count = 0; read(ends[0], &id, sizeof id) == sizeof id; ++count) {
      EXPECT_TRUE(reported.empty() || id > reported.back());
      reported.push_back(id);
      if (count > 0) continue;
      std::this_thread::sleep_for(std::chrono::microseconds(700 * round));
      kill(child, SIGKILL);
    }
    close(ends[0]);
    waitpid(child, nullptr, 0);
  }
  ASSERT_GE(reported.size(), 12);
  EXPECT_EQ(store().status().fault, "");
  for (const std::int64_t id : reported) {
    const StoredEvent event = store().FindEvent(id).value();
    EXPECT_EQ(fs::file_size(event.picture) + fs::file_size(event.clip), 4000);
  }
}

TEST_F(StoreTest, ThreadsShareIt) {
  store();
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < 10; ++i) {
          EXPECT_TRUE(store().Judge(Add(), {EventVerdict::kTrue}));
          store().Maintain();
          EXPECT_THAT(store().ListEvents({}, 5).events, Not(IsEmpty()));
        }
      });
    }
  }
  EXPECT_EQ(Kept().size(), 40);
}

}  // namespace
}  // namespace beltwatch
