#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

namespace beltwatch {

class EventStore;

struct MqttOptions {
  std::string host;
  int port = 0;  // 0 is 1883, or 8883 with TLS.
  std::string user;
  std::string password;

  bool tls = false;                 // The broker's certificate and name are always checked.
  std::filesystem::path ca_file;    // Without it, against the system's authorities.
  std::filesystem::path cert_file;  // With key_file, for a broker that asks who we are.
  std::filesystem::path key_file;

  std::string prefix = "beltwatch";
  std::string box;           // This box's name among others; its host name if empty.
  int max_backlog = 10'000;  // Past this many unsent events, the oldest is dropped and counted.
};

struct MqttStatus {
  bool connected = false;
  std::string fault;  // Why not, in one line.
  std::int64_t backlog = 0;
  std::int64_t delivered = 0;  // Events since the start.
  std::int64_t dropped = 0;
};

// Reports to a broker under PREFIX/BOX/, and subscribes to nothing. It connects and reconnects on
// threads of its own. Any thread may call any method, and none waits for the network or the disk.
class MqttPublisher {
 public:
  // Unsent events are kept in `store`, which must outlive this; while that fails, in memory alone.
  // Throws Error for a bad option, but not for an absent broker.
  MqttPublisher(const MqttOptions& options, EventStore& store);
  ~MqttPublisher();

  // Sends a JSON object to .../cameras/CAMERA/event at QoS 1, in order and at least once. The keys
  // "box_name" and "uid" are added to it; no other message from any box has that uid.
  void PublishEvent(const std::string& camera, const std::string& json);

  // Retains `json` at .../cameras/CAMERA/state. It is sent only if it differs from the last, so
  // leave running counters out. Empty text removes the state of a camera that is gone.
  void PublishState(const std::string& camera, const std::string& json);

  MqttStatus status() const;

 private:
  class Link;
  std::unique_ptr<Link> link_;
};

}  // namespace beltwatch
