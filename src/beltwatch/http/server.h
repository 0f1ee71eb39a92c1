#pragma once

#include <memory>
#include <thread>

#include "beltwatch/http/exchange.h"
#include "beltwatch/service/site_settings.h"

namespace beltwatch {

// HTTP or HTTPS, with a background thread for each connection, and with limits on the number of
// connections and on a request's size and time.
class HttpServer {
 public:
  static constexpr size_t kMaxConnections = 128;
  static constexpr size_t kMaxBodyBytes = 64 << 10;

  // Is called on many threads at once, and must not throw.
  using Handler = std::function<HttpReply(const HttpRequest&)>;

  // Takes the address. Throws Error if that, the certificate or its key cannot be used.
  explicit HttpServer(const HttpSettings& settings);
  ~HttpServer();

  void Start(Handler handler);
  // Breaks off all connections, and waits for the handlers that are running.
  void Stop();

  const std::string& url() const { return url_; }

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
  std::string url_;
  std::thread thread_;
};

}  // namespace beltwatch
