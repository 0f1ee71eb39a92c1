#pragma once

#include <map>
#include <mutex>
#include <string>

#include "beltwatch/service/task_thread.h"

namespace beltwatch {

// Keeps slow and greedy clients from holding the server's threads. A timeout on each read cannot,
// as a byte now and then satisfies it, so this gives a whole request a deadline.
class ConnectionWatch {
 public:
  static constexpr Seconds kRequestDeadline{5};
  static constexpr int kMaxPerClient = 32;  // Loopback has no such limit: a proxy comes from there.

  ConnectionWatch();

  // Returns false if the client has too many. Remove a socket before closing it.
  bool Add(int socket, const std::string& client);
  void Remove(int socket);

  // A socket is shut down if it is still in between these two at the deadline.
  void BeginRequest(int socket);
  void EndRequest(int socket);

  // Shuts down all sockets, now and from now on.
  void Close();

 private:
  struct Connection {
    std::string client;
    Instant deadline = Instant::max();
  };

  void Reap();

  std::mutex mutex_;
  std::map<int, Connection> connections_;
  bool closed_ = false;
  TaskThread reaper_;
};

}  // namespace beltwatch
