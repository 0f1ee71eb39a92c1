#include "beltwatch/alarm/latch_file.h"

#include "beltwatch/core/checksum.h"
#include "support/support.h"

namespace beltwatch {
namespace {

Alarm Stop(std::int64_t id) {
  return {.event_id = id,
          .camera = "五部\"尾\"",
          .plc_slot = 3,
          .action = AlarmAction::kStop,
          .time = ParseUtc("2027-01-02"),
          .frame = 7,
          .class_name = "iron",
          .score = 0.5,
          .size_mm = 420,
          .acknowledged = true,
          .followers = 2};
}

TEST(LatchFile, GivesTheLastSaveAndNeverGrows) {
  const ScratchFolder folder;
  for (std::int64_t id = 1; id < 8; ++id) {
    LatchFile latch(folder / "latch");
    EXPECT_EQ(latch.recovered(), id == 1 ? std::vector<Alarm>() : std::vector{Stop(id - 1)});
    const auto size = std::filesystem::file_size(folder / "latch");
    latch.Save(std::vector(128, Stop(99)));
    EXPECT_EQ(latch.fault(), "");
    latch.Save({Stop(id)});
    EXPECT_EQ(std::filesystem::file_size(folder / "latch"), size);
  }
}

TEST(LatchFile, FallsBackFromATornWrite) {
  const ScratchFolder folder;
  {
    LatchFile latch(folder / "latch");
    latch.Save({Stop(111)});
    latch.Save({Stop(111), Stop(222)});
  }
  std::string bytes = ReadFile(folder / "latch", 1 << 20);
  bytes[bytes.find(":222")] = '\0';
  const LatchFile latch(folder.Write("latch", bytes));
  EXPECT_EQ(latch.recovered(), std::vector{Stop(111)});
}

TEST(LatchFile, ReportsDamageAndAFileThatItCannotWrite) {
  const ScratchFolder folder;
  EXPECT_THAT(LatchFile(folder.Write("latch", "rubbish")).fault(), testing::HasSubstr("damaged"));
  LatchFile homeless(folder / "later/latch");
  EXPECT_TRUE(homeless.failing());
  EXPECT_THAT(homeless.fault(), testing::HasSubstr("cannot be written"));
  std::filesystem::create_directory(folder / "later");
  homeless.Save({Stop(1)});
  EXPECT_EQ(homeless.fault(), "");
}

TEST(LatchFile, ReadsFormat1AndRefusesALaterOne) {
  const ScratchFolder folder;
  const auto open = [&](const std::string& json) {
    return LatchFile(folder.Write("latch", Checksum(json) + json + "\n")).recovered();
  };
  EXPECT_EQ(open(R"({"format":1,"generation":5,"alarms":[{"event":9,"camera":"五部\"尾\"",)"
                 R"("plc_slot":3,"stop":true,"wedged":false,"time":"2027-01-02T00:00:00.000Z",)"
                 R"("frame":7,"class":"iron","score":0.5,"size_mm":420.0,"acknowledged":true,)"
                 R"("followers":2,"travelled_m":null}]})"),
            std::vector{Stop(9)});
  EXPECT_THAT(ErrorOf([&] { open(R"({"format":2})"); }), testing::HasSubstr("later release"));
}

}  // namespace
}  // namespace beltwatch
