#pragma once

#include <functional>
#include <memory>

#include "beltwatch/plant/register_map.h"

namespace beltwatch {

struct ModbusOptions {
  std::string address = "127.0.0.1";  // IPv4 or IPv6, without brackets.
  int port = 5020;                    // 0 takes any free one.
  std::vector<std::string> writers;   // The IP addresses that may write. Nobody else can.
  Seconds idle_timeout{30};           // For each whole request.
  int max_connections = 16;           // One more displaces the least deserving.
  // A snapshot older than this reads as blind and not clear to run.
  Seconds stale_after{1};
};

// Serves the register map over Modbus TCP, on a thread of its own. Any thread may call any method,
// and none waits for the network.
class ModbusServer {
 public:
  // Is called on the server's thread, and must neither wait nor throw.
  using CommandHandler = std::function<void(const PlcCommand&)>;

  // Throws Error for a bad option or an address that cannot be listened on.
  ModbusServer(const ModbusOptions& options, CommandHandler on_command);
  ~ModbusServer();

  // Replaces all that the PLC reads, and advances the heartbeat. Call it from the decision loop
  // alone: on every change, and several times a second.
  void Publish(PlcSnapshot snapshot);

  // Replaces any running test. Throws Error for an unused slot or a length over kLongestPlcTest.
  void StartTest(const PlcTest& test);
  void EndTest();
  std::optional<PlcTest> test() const;

  // What a client would read at these points, all at one moment.
  std::vector<std::uint32_t> Values(const std::vector<PlcPoint>& points) const;

  int port() const;
  int connections() const;

 private:
  class Network;
  std::unique_ptr<Network> network_;
};

}  // namespace beltwatch
