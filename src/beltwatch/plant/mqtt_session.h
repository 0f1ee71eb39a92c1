#pragma once

#include <chrono>
#include <functional>
#include <map>

#include "beltwatch/plant/mqtt_publisher.h"

struct mosquitto;

namespace beltwatch {

// Throws Error for options with which no session could ever work.
void CheckMqttOptions(const MqttOptions& options);

// `name` as one level of a topic, with what MQTT reserves or forbids percent-encoded.
std::string TopicLevel(const std::string& name);

// One attempt at a connection to the broker, for one thread. It ends with no farewell, so that the
// broker publishes the will however the service stops.
class MqttSession {
 public:
  struct Route {
    bool old_protocol = false;  // 3.1.1, which cannot say that it refused a message.
    bool ipv4_only = false;
  };

  // The will is "offline", retained at `will_topic`.
  MqttSession(const MqttOptions& options, const std::string& will_topic, Route route);
  MqttSession(const MqttSession&) = delete;
  MqttSession& operator=(const MqttSession&) = delete;

  // Sends and receives for up to a tenth of a second.
  void Poll();

  // At QoS 1. Poll() calls `on_acknowledged` once the broker has taken the message.
  void Publish(const std::string& topic, const std::string& payload, bool retain,
               std::function<void()> on_acknowledged = {});

  bool connected() const { return accepted_ && failure_.empty(); }
  size_t unacknowledged() const { return pending_.size(); }
  // Why the session is over; empty until it is.
  const std::string& failure() const { return failure_; }
  bool wants_old_protocol() const { return wants_old_protocol_; }

 private:
  struct Destroy {
    void operator()(mosquitto* client) const;
  };
  struct Pending {
    std::string topic;
    std::function<void()> on_acknowledged;
  };

  void SetCallbacks();
  void Check(int status);
  void Fail(std::string cause);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool accepted_ = false;
  bool wants_old_protocol_ = false;
  std::string failure_;
  std::string logged_error_;
  std::map<int, Pending> pending_;  // By message id.
  std::unique_ptr<mosquitto, Destroy> client_;
};

}  // namespace beltwatch
