#include "beltwatch/http/serve.h"

#include <semaphore.h>

#include <csignal>

#include "beltwatch/http/api.h"
#include "beltwatch/http/server.h"
#include "beltwatch/service/log.h"
#include "beltwatch/service/service.h"
#include "beltwatch/service/systemd.h"

namespace beltwatch {
namespace {

sem_t signalled;
std::atomic<bool> stop_asked = false;

void CatchSignals() {
  sem_init(&signalled, 0, 0);
  struct sigaction action = {};
  action.sa_handler = [](int signal) {
    if (signal != SIGHUP) stop_asked = true;
    sem_post(&signalled);
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGHUP, &action, nullptr);
  // A second one finds the default handler again, and ends the program.
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A client that has gone, or a file at its size limit, is an error like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

// Returns false once it is time to stop.
bool WaitForHangUp() {
  while (sem_wait(&signalled) != 0) {
  }
  return !stop_asked;
}

// Ends the streams and the server before the service that they use, however Serve() is left.
struct Answering {
  Service& service;
  HttpServer& server;

  ~Answering() {
    NotifySystemd("STOPPING=1");
    service.feed().Close();
    server.Stop();
  }
};

}  // namespace

void Serve(const std::filesystem::path& site_file,
           const std::function<void(const ServiceAddresses&)>& ready) {
  CatchSignals();
  const SiteSettings site = ReadSiteFile(site_file);
  Gatekeeper gatekeeper(site.http);
  HttpServer server(site.http);
  Service service(site_file, site);
  const Answering answering{service, server};
  server.Start([&](const HttpRequest& request) {
    return AnswerApi(request, service, gatekeeper, site.http);
  });
  if (!site.http.loopback() && !site.http.tls()) {
    LogWarning("passwords cross the network in the clear; set cert_file and key_file in [http]");
  }
  NotifySystemd("READY=1");
  ready({server.url(), site.modbus ? std::optional(service.modbus()->port()) : std::nullopt});

  while (WaitForHangUp()) {
    try {
      service.Reload("SIGHUP");
      LogNote(fmt::format("{}: reloaded", site_file.string()));
    } catch (const std::exception& error) {
      LogWarning(fmt::format("{}; the running settings stay", error.what()));
    }
  }
}

}  // namespace beltwatch
