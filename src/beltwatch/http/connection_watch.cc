#include "beltwatch/http/connection_watch.h"

#include <sys/socket.h>

#include <algorithm>

#include "beltwatch/service/site_settings.h"

namespace beltwatch {

ConnectionWatch::ConnectionWatch()
    : reaper_("http-deadlines", Urgency::kBackground, Seconds(0.5), [this] { Reap(); }) {}

bool ConnectionWatch::Add(int socket, const std::string& client) {
  const std::scoped_lock lock(mutex_);
  const auto open = std::ranges::count_if(
      connections_, [&](const auto& connection) { return connection.second.client == client; });
  if (closed_ || (open >= kMaxPerClient && !IsLoopbackAddress(client))) return false;
  connections_[socket] = {client};
  return true;
}

void ConnectionWatch::Remove(int socket) {
  const std::scoped_lock lock(mutex_);
  connections_.erase(socket);
}

void ConnectionWatch::BeginRequest(int socket) {
  const std::scoped_lock lock(mutex_);
  connections_.at(socket).deadline = SteadyClock::now() + kRequestDeadline;
}

void ConnectionWatch::EndRequest(int socket) {
  const std::scoped_lock lock(mutex_);
  connections_.at(socket).deadline = Instant::max();
}

void ConnectionWatch::Close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  Reap();
}

void ConnectionWatch::Reap() {
  const std::scoped_lock lock(mutex_);
  const Instant now = SteadyClock::now();
  for (const auto& [socket, connection] : connections_) {
    if (closed_ || connection.deadline <= now) shutdown(socket, SHUT_RDWR);
  }
}

}  // namespace beltwatch
