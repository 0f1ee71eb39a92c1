#include "beltwatch/plant/plc_image.h"

#include <set>

#include "support/support.h"

// RapidCheck's header needs GoogleTest's first.
#include <rapidcheck/gtest.h>

namespace beltwatch {
namespace {

using namespace std::chrono_literals;
using Bytes = std::vector<std::uint8_t>;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr PlcCamera kQuiet = {.state = PlcCameraState::kWatching, .frame_age = 40ms};

PlcCamera Stopped(std::int64_t event) {
  PlcCamera camera = kQuiet;
  camera.stop = true;
  camera.event_id = event;
  return camera;
}

class PlcImageTest : public testing::Test {
 protected:
  // The reply to a request, both without their headers.
  Bytes Ask(const Bytes& request, bool may_write = true) {
    Bytes frame = request;
    frame.insert(frame.begin(),
                 {0xAB, 0xCD, 0, 0, 0, static_cast<std::uint8_t>(request.size() + 1), 9});
    const Bytes reply =
        ModbusReply(frame, image.Serve(ParseModbusRequest(frame), may_write, now, commands));
    EXPECT_THAT(Bytes(reply.begin(), reply.begin() + 7),
                ElementsAre(0xAB, 0xCD, 0, 0, 0, reply.size() - 6, 9));
    return {reply.begin() + 7, reply.end()};
  }

  // The site's point, or that of camera "a" or "b".
  std::uint32_t Value(const std::string& camera, const std::string& name) {
    for (const PlcPoint& point : RegisterMap({"a", "b"})) {
      if (point.camera != camera || point.name != name) continue;
      const auto words =
          image.Serve({{}, point.table, point.address, point.width}, false, now, commands).values;
      return point.width == 1 ? words.at(0) : words.at(0) << 16 | words.at(1);
    }
    throw Error("no point {}", name);
  }

  // Writes a number at a holding register, and returns how many commands that made.
  size_t Write(int address, std::uint32_t number) {
    commands.clear();
    const std::vector words = {static_cast<std::uint16_t>(number >> 16),
                               static_cast<std::uint16_t>(number)};
    image.Serve({{}, ModbusTable::kHoldingRegisters, address, 2, words}, true, now, commands);
    return commands.size();
  }

  PlcImage image{1s};
  PlcImage::Time now;
  std::vector<PlcCommand> commands;
};

// PLC programs depend on these addresses, so they are spelt out.
TEST_F(PlcImageTest, MapVersion1OnTheWire) {
  PlcCamera camera = Stopped(0x10002);
  camera.event_count = 3;
  camera.class_number = 2;
  camera.size_mm = 180.4;
  camera.travelled_m = 12.34;
  camera.followers = 1;
  image.Publish({.cameras = {{}, camera}, .store_fault = true}, now);
  EXPECT_THAT(Ask({4, 0, 0, 0, 8}), ElementsAre(4, 16, 0x42, 0x57, 0, 1, 0x12, 0x34, 0x56, 0x78, 0,
                                                1, 2, 0x84, 0, 1, 0, 0));
  EXPECT_THAT(Ask({4, 0, 16, 0, 2}), ElementsAre(4, 4, 0, 0, 0, 0));
  EXPECT_THAT(Ask({4, 0, 32, 0, 13}), ElementsAre(4, 26, 0, 1, 0, 0x84, 0, 0, 0, 40, 0, 0, 0, 3, 0,
                                                  1, 0, 2, 0, 2, 0, 180, 0, 123, 0, 1, 0xFF, 0xFF));
  EXPECT_THAT(Ask({2, 0, 0, 0, 40}), ElementsAre(2, 5, 0x84, 2, 0, 0, 0x84));
  EXPECT_THAT(Ask({6, 0, 4, 0, 1}), ElementsAre(6, 0, 4, 0, 1));
  EXPECT_THAT(Ask({6, 0, 5, 0, 2}), ElementsAre(6, 0, 5, 0, 2));
  EXPECT_THAT(Ask({16, 0, 6, 0, 2, 4, 0, 1, 0, 2}), ElementsAre(16, 0, 6, 0, 2));
  EXPECT_THAT(Ask({3, 0, 4, 0, 2}), ElementsAre(3, 4, 0, 1, 0, 2));
  ASSERT_EQ(commands.size(), 2);
  EXPECT_EQ(commands[0].kind, PlcCommand::Kind::kReset);
  EXPECT_EQ(commands[1].kind, PlcCommand::Kind::kAcknowledge);
  EXPECT_EQ(commands[1].slot, 1);
  EXPECT_EQ(commands[1].event_id, 0x10002);
}

TEST_F(PlcImageTest, AnswersMistakesWithTheProtocolsExceptions) {
  image.Publish({{Stopped(5)}}, now);
  EXPECT_THAT(Ask({43}), ElementsAre(0x80 + 43, 1));
  EXPECT_THAT(Ask({5, 0, 0, 0xFF, 0}), ElementsAre(0x85, 1));
  EXPECT_THAT(Ask({6, 0, 1, 0, 5}, false), ElementsAre(0x86, 1));
  EXPECT_THAT(Ask({4, 0xFF, 0xFF, 0, 2}), ElementsAre(0x84, 2));
  EXPECT_THAT(Ask({6, 1, 0, 0, 1}), ElementsAre(0x86, 2));
  EXPECT_THAT(Ask({4, 0, 0, 0, 0}), ElementsAre(0x84, 3));
  EXPECT_THAT(Ask({4, 0, 0, 0, 126}), ElementsAre(0x84, 3));
  EXPECT_THAT(Ask({2, 0, 0, 0x07, 0xD1}), ElementsAre(0x82, 3));
  EXPECT_THAT(Ask({4, 0, 0}), ElementsAre(0x84, 3));
  EXPECT_THAT(Ask({16, 0, 0, 0, 2, 2, 0, 5}), ElementsAre(0x90, 3));
  EXPECT_EQ(Ask({4, 0, 0, 0, 125}).size(), 252);
  EXPECT_EQ(commands.size(), 0);
}

TEST_F(PlcImageTest, AnyRequestGetsAWellFormedReply) {
  image.Publish({{Stopped(5)}}, now);
  EXPECT_TRUE(rc::check([&] {
    const auto byte = rc::gen::element<std::uint8_t>(0, 0, 0, 1, 2, 4, 5, 125, 255);
    Bytes request =
        *rc::gen::container<Bytes>(*rc::gen::element<size_t>(0, 3, 4, 4, 4, 7, 9), byte);
    request.insert(request.begin(), *rc::gen::element<std::uint8_t>(0, 2, 3, 4, 6, 16, 0x84));
    RC_ASSERT((Ask(request, false).at(0) | 0x80) == (request[0] | 0x80));
    RC_ASSERT(commands.empty());
  }));
}

TEST_F(PlcImageTest, NothingIsClearUnlessTheDecisionLoopRuns) {
  EXPECT_EQ(Value("", "status"), 0);
  image.Publish({}, now);
  EXPECT_EQ(Value("", "clear"), 0);
  image.Publish({{kQuiet, kQuiet}}, now);
  EXPECT_EQ(Value("", "clear"), 1);
  image.Publish({{kQuiet, Stopped(7)}}, now);
  EXPECT_EQ(Value("a", "clear"), 1);
  now += 1500ms;
  EXPECT_EQ(Value("", "heartbeat"), 3);
  EXPECT_EQ(Value("", "alive") + Value("a", "clear") + Value("a", "no_stop"), 0);
  EXPECT_EQ(Value("a", "state"), 2);
  EXPECT_EQ(Value("a", "frame_age_ms"), 1540);
  EXPECT_EQ(Value("b", "stop"), 1);
  image.Publish({{{.state = PlcCameraState::kWatching, .faults = kPlcCovered}}}, now);
  EXPECT_EQ(Value("", "clear") + Value("a", "clear"), 0);
  EXPECT_EQ(Value("a", "no_stop"), 1);
}

TEST_F(PlcImageTest, AStuckResetClearsNothingNew) {
  image.Publish({{Stopped(7), Stopped(9)}}, now);
  EXPECT_EQ(Write(0, 0) + Write(0, 6) + Write(0, 9), 0);
  EXPECT_EQ(Write(0, 7), 1);
  EXPECT_EQ(Write(0, 7), 0);
  image.Publish({{Stopped(8)}}, now);
  EXPECT_EQ(Write(0, 7), 0);
  // Nor does a number that was waiting for its alarm.
  EXPECT_EQ(Write(0, 10), 0);
  image.Publish({{Stopped(10)}}, now);
  EXPECT_EQ(Write(0, 10), 0);
  EXPECT_EQ(Write(0, 0) + Write(0, 10), 1);
}

TEST_F(PlcImageTest, ATestEndsByItselfAndHidesNoRealAlarm) {
  image.Publish({{kQuiet, Stopped(7)}}, now);
  EXPECT_THAT(ErrorOf([&] { image.StartTest({.slot = 2}, now); }), HasSubstr("slot 2"));
  EXPECT_THAT(ErrorOf([&] { image.StartTest({.left = 601s}, now); }), HasSubstr("at most 600"));
  image.StartTest({0, PlcTestSignal::kStop, 30s}, now);
  now += 29s;
  EXPECT_EQ(Value("a", "stop") + Value("a", "test") + Value("", "test_left_s"), 3);
  now += 1s;
  EXPECT_EQ(Value("a", "stop") + Value("", "test"), 0);

  image.StartTest({1, PlcTestSignal::kWarning, 30s}, now);
  EXPECT_EQ(Value("b", "stop"), 1);
  EXPECT_EQ(Value("b", "alarm_event"), 7);

  image.StartTest({0, PlcTestSignal::kStop, 30s}, now);
  ASSERT_EQ(Write(0, Value("a", "alarm_event")), 1);
  EXPECT_EQ(commands[0].kind, PlcCommand::Kind::kEndTest);
  EXPECT_EQ(Value("a", "stop"), 0);
}

TEST(RegisterMap, NoTwoPointsShareAnAddress) {
  std::set<std::pair<ModbusTable, int>> taken;
  for (const PlcPoint& point : RegisterMap(std::vector<std::string>(kMaxPlcCameras, "belt"))) {
    EXPECT_LE(point.address + point.width, ModbusTableSize(point.table));
    for (int i = 0; i < point.width; ++i)
      EXPECT_TRUE(taken.emplace(point.table, point.address + i).second);
  }
  EXPECT_THAT(RegisterMapCsv({"", "=b"}),
              HasSubstr("\r\ninput register,38,30039,uint32,'=b,alarm_event,"));
}

}  // namespace
}  // namespace beltwatch
