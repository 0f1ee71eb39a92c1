#include "beltwatch/plant/modbus_server.h"

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/write.hpp>
#include <future>
#include <thread>

#include "support/support.h"

namespace beltwatch {
namespace {

using namespace std::chrono_literals;
using asio::ip::tcp;
using Bytes = std::vector<std::uint8_t>;
using testing::HasSubstr;

const Bytes kReadKnownValue = {0, 1, 0, 0, 0, 6, 1, 4, 0, 0, 0, 1};
const Bytes kKnownValue = {0, 1, 0, 0, 0, 5, 1, 4, 2, 0x42, 0x57};

class TestClient {
 public:
  explicit TestClient(const ModbusServer& server, const char* from = "127.0.0.1")
      : socket_(context_, {asio::ip::make_address(from), 0}) {
    socket_.connect({asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(server.port())});
  }

  // Returns less than was asked for if the server hangs up.
  Bytes Exchange(const Bytes& request, size_t reply_bytes) {
    std::error_code closed;
    asio::write(socket_, asio::buffer(request), closed);
    Bytes reply(reply_bytes);
    reply.resize(asio::read(socket_, asio::buffer(reply), closed));
    return reply;
  }
  bool IsServed() { return Exchange(kReadKnownValue, kKnownValue.size()) == kKnownValue; }

 private:
  asio::io_context context_;
  tcp::socket socket_;
};

TEST(ModbusServer, HalfARequestBlocksNobodyAndNoiseEndsOnlyItsOwnConnection) {
  const ModbusServer server({.port = 0}, {});
  TestClient half(server);
  half.Exchange({kReadKnownValue.begin(), kReadKnownValue.begin() + 9}, 0);
  for (const Bytes& noise : {Bytes{'G', 'E', 'T', ' ', '/', ' ', 'H'}, Bytes{0, 1, 0, 0, 1, 0, 1},
                             Bytes{0, 1, 0, 0, 0, 1, 1}}) {
    EXPECT_EQ(TestClient(server).Exchange(noise, 1), Bytes());
  }
  EXPECT_TRUE(TestClient(server).IsServed());
  // The rest of it, with another request close behind.
  Bytes rest = kReadKnownValue;
  rest.insert(rest.begin(), {0, 0, 1});
  EXPECT_EQ(half.Exchange(rest, 11), kKnownValue);
  EXPECT_EQ(half.Exchange({}, 11), kKnownValue);
}

TEST(ModbusServer, DropsSilentClients) {
  const ModbusServer server({.port = 0, .idle_timeout = 100ms}, {});
  EXPECT_EQ(TestClient(server).Exchange({}, 1), Bytes());
  EXPECT_EQ(TestClient(server).Exchange({0, 1, 0, 0, 0, 6, 1, 4}, 1), Bytes());
}

TEST(ModbusServer, StrangersCannotShutThePlcOut) {
  const ModbusServer server({.port = 0, .writers = {"127.0.0.2"}, .max_connections = 2}, {});
  TestClient plc(server, "127.0.0.2");
  TestClient stranger(server);
  EXPECT_TRUE(stranger.IsServed());
  TestClient another(server);
  EXPECT_TRUE(another.IsServed());
  EXPECT_FALSE(stranger.IsServed());
  TestClient restarted_plc(server, "127.0.0.2");
  EXPECT_TRUE(restarted_plc.IsServed());
  EXPECT_FALSE(TestClient(server).IsServed());
  EXPECT_TRUE(plc.IsServed());
  EXPECT_EQ(server.connections(), 2);
}

TEST(ModbusServer, OnlyListedAddressesWrite) {
  std::promise<PlcCommand> received;
  ModbusServer server({.port = 0, .writers = {"127.0.0.2"}},
                      [&](const PlcCommand& c) { received.set_value(c); });
  server.Publish({{{.state = PlcCameraState::kWatching, .stop = true, .event_id = 7}}});
  const Bytes reset = {0, 1, 0, 0, 0, 6, 1, 6, 0, 1, 0, 7};
  EXPECT_EQ(TestClient(server).Exchange(reset, 9), (Bytes{0, 1, 0, 0, 0, 3, 1, 0x86, 1}));
  EXPECT_EQ(TestClient(server, "127.0.0.2").Exchange(reset, 12), reset);
  EXPECT_EQ(received.get_future().get().client, "127.0.0.2");
  EXPECT_EQ(server.Values(RegisterMap({"a"})).at(2), 0x12345678);
}

TEST(ModbusServer, EachReadIsOneSnapshot) {
  ModbusServer server({.port = 0}, {});
  const std::jthread publisher([&](const std::stop_token& stop) {
    for (std::int64_t count = 0; !stop.stop_requested(); count += 0x10001) {
      const PlcCamera camera = {.state = PlcCameraState::kWatching, .event_count = count};
      server.Publish({{camera, camera}});
    }
  });
  TestClient client(server);
  for (int i = 0; i < 100; ++i) {
    const Bytes reply = client.Exchange({0, 1, 0, 0, 0, 6, 1, 4, 0, 20, 0, 18}, 45);
    ASSERT_EQ(reply.size(), 45);
    ASSERT_EQ(Bytes(reply.begin() + 9, reply.begin() + 13), Bytes(reply.begin() + 41, reply.end()));
  }
}

TEST(ModbusServer, NamesABadOption) {
  const auto refusal = [](const ModbusOptions& options) {
    return ErrorOf([&] { ModbusServer(options, {}); });
  };
  const ModbusServer first({.port = 0}, {});
  EXPECT_THAT(refusal({.port = first.port()}), HasSubstr("in use"));
  EXPECT_THAT(refusal({.port = 0, .writers = {"plc"}}), HasSubstr("\"plc\" is not an IP address"));
  EXPECT_THAT(refusal({.port = 0, .max_connections = 0}), HasSubstr("max_connections"));
}

}  // namespace
}  // namespace beltwatch
