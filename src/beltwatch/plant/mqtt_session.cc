#include "beltwatch/plant/mqtt_session.h"

#include <mosquitto.h>
#include <mqtt_protocol.h>

#include <algorithm>
#include <system_error>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"

namespace beltwatch {
namespace {

constexpr int kKeepAliveS = 10;
constexpr auto kConnectTimeout = std::chrono::seconds(10);
constexpr int kPollMs = 100;
constexpr int kFirstFailureCode = 0x80;

bool IsMqttText(const std::string& text) {
  return mosquitto_validate_utf8(text.c_str(), static_cast<int>(text.size())) == MOSQ_ERR_SUCCESS;
}

const char* OrNull(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace

void CheckMqttOptions(const MqttOptions& options) {
  if (options.host.empty() || options.host.find_first_of("/@ ") != std::string::npos ||
      std::ranges::count(options.host, ':') == 1) {
    throw Error("mqtt: host must be a name or an address alone, with no scheme, login or port");
  }
  if (options.port < 0 || options.port > 65535) {
    throw Error("mqtt: port is {}; it must be at most 65535", options.port);
  }
  if (options.max_backlog < 1 || options.max_backlog > 100'000) {
    throw Error("mqtt: max_backlog is {}; it must be 1 to 100000", options.max_backlog);
  }
  const std::string& prefix = options.prefix;
  if (prefix.empty() || prefix.ends_with('/') || prefix.starts_with('$') || !IsMqttText(prefix) ||
      mosquitto_pub_topic_check(prefix.c_str()) != MOSQ_ERR_SUCCESS) {
    throw Error("mqtt: prefix is {:?}; it must be a topic without +, #, a leading $ or a final /",
                prefix);
  }
  if (options.user.empty() && !options.password.empty()) throw Error("mqtt: password needs user");
  if (options.cert_file.empty() != options.key_file.empty()) {
    throw Error("mqtt: cert_file and key_file go together");
  }
  for (const std::filesystem::path& file : {options.ca_file, options.cert_file, options.key_file}) {
    if (file.empty()) continue;
    if (!options.tls) throw Error("mqtt: {} would not be used; set tls = true", file.string());
    ReadFile(file, size_t{16} << 20);
  }
}

std::string TopicLevel(const std::string& name) {
  const bool is_text = IsMqttText(name);
  std::string level;
  for (const char c : name) {
    const bool plain =
        (is_text || (c >= ' ' && c <= '~')) && c != '/' && c != '+' && c != '#' && c != '%';
    level += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return level;
}

void MqttSession::Destroy::operator()(mosquitto* client) const { mosquitto_destroy(client); }

MqttSession::MqttSession(const MqttOptions& options, const std::string& will_topic, Route route) {
  [[maybe_unused]] static const int started = mosquitto_lib_init();
  // The same id at every attempt: the broker then ends a dead session, and publishes its will,
  // before the new one says that it is online.
  const std::string id = TopicLevel(options.prefix) + "-" + TopicLevel(options.box);
  client_.reset(mosquitto_new(id.c_str(), true, this));
  mosquitto* client = client_.get();
  if (client == nullptr) {
    Check(MOSQ_ERR_ERRNO);
    return;
  }
  SetCallbacks();
  Check(mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION,
                             route.old_protocol ? MQTT_PROTOCOL_V311 : MQTT_PROTOCOL_V5));
  Check(mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1));
  const std::string will = "offline";
  Check(mosquitto_will_set(client, will_topic.c_str(), static_cast<int>(will.size()), will.c_str(),
                           1, true));
  Check(mosquitto_username_pw_set(client, OrNull(options.user), OrNull(options.password)));
  if (options.tls) {
    const bool own_authority = !options.ca_file.empty();
    Check(mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, own_authority ? 0 : 1));
    // Our OpenSSL looks by itself only in its own installation. With no callback, an encrypted key
    // would raise a prompt.
    Check(mosquitto_tls_set(client, OrNull(options.ca_file.native()),
                            own_authority ? nullptr : "/etc/ssl/certs",
                            OrNull(options.cert_file.native()), OrNull(options.key_file.native()),
                            [](char*, int, int, void*) { return 0; }));
  }
  // Never go on without the login or the encryption that was asked for.
  if (!failure_.empty()) return;
  Check(mosquitto_connect_bind_async(client, options.host.c_str(), options.port, kKeepAliveS,
                                     route.ipv4_only ? "0.0.0.0" : nullptr));
}

void MqttSession::SetCallbacks() {
  mosquitto_log_callback_set(client_.get(),
                             [](mosquitto*, void* self, int level, const char* text) {
                               std::string& logged = static_cast<MqttSession*>(self)->logged_error_;
                               if (level == MOSQ_LOG_ERR && logged.empty()) logged = text;
                             });
  mosquitto_connect_callback_set(client_.get(), [](mosquitto*, void* self, int code) {
    MqttSession& session = *static_cast<MqttSession*>(self);
    session.accepted_ = code == 0;
    session.wants_old_protocol_ = code == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION;
    if (code == 0) return;
    session.Fail(fmt::format(
        "the broker refused the connection: {}",
        code < kFirstFailureCode ? mosquitto_connack_string(code) : mosquitto_reason_string(code)));
  });
  mosquitto_publish_v5_callback_set(
      client_.get(), [](mosquitto*, void* self, int id, int code, const mosquitto_property*) {
        MqttSession& session = *static_cast<MqttSession*>(self);
        const auto node = session.pending_.extract(id);
        if (node.empty() || !session.failure_.empty()) return;
        if (code >= kFirstFailureCode) {
          session.Fail(fmt::format("the broker refused {}: {}", node.mapped().topic,
                                   mosquitto_reason_string(code)));
        } else if (node.mapped().on_acknowledged) {
          node.mapped().on_acknowledged();
        }
      });
}

void MqttSession::Poll() {
  if (!failure_.empty()) return;
  const int status = mosquitto_loop(client_.get(), kPollMs, 1);
  // An old broker refuses version 5 in a packet that version 5 cannot read.
  if (!accepted_ && status == MOSQ_ERR_MALFORMED_PACKET) wants_old_protocol_ = true;
  Check(status);
  if (!accepted_ && std::chrono::steady_clock::now() - start_ > kConnectTimeout) {
    Fail(logged_error_.empty() ? "the broker does not answer" : logged_error_);
  }
}

void MqttSession::Publish(const std::string& topic, const std::string& payload, bool retain,
                          std::function<void()> on_acknowledged) {
  int id = 0;
  Check(mosquitto_publish(client_.get(), &id, topic.c_str(), static_cast<int>(payload.size()),
                          payload.c_str(), 1, retain));
  pending_[id] = {topic, std::move(on_acknowledged)};
}

void MqttSession::Check(int status) {
  if (status == MOSQ_ERR_SUCCESS) return;
  if (!logged_error_.empty()) return Fail(logged_error_);
  if (status == MOSQ_ERR_ERRNO) return Fail(std::generic_category().message(errno));
  // This is all that the library makes of a closed port under TLS.
  Fail(status == MOSQ_ERR_TLS ? "no TLS connection could be made; the broker may be down"
                              : mosquitto_strerror(status));
}

void MqttSession::Fail(std::string cause) {
  if (failure_.empty()) failure_ = std::move(cause);
}

}  // namespace beltwatch
