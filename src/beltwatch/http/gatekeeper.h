#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "beltwatch/http/accounts.h"
#include "beltwatch/http/exchange.h"
#include "beltwatch/service/clock.h"
#include "beltwatch/service/site_settings.h"

namespace beltwatch {

// Throws HttpRefusal for a request that a web page of another site may have caused: one to a host
// name that is not ours, or from another origin.
void CheckHostAndOrigin(const HttpRequest& request, const HttpSettings& settings);

// Knows who is calling. Until there is an account, and on loopback only, everybody is the engineer
// "local". The accounts file is read again whenever it changes. Any thread may call any method.
class Gatekeeper {
 public:
  static constexpr std::string_view kCookie = "beltwatch_session";
  static constexpr std::chrono::hours kLongestIdle{12};
  // Wrong passwords within a minute.
  static constexpr size_t kMaxFailuresPerClient = 5;
  static constexpr size_t kMaxFailuresPerName = 20;

  // Throws Error if the file is bad, or has no account though the address is not loopback.
  explicit Gatekeeper(const HttpSettings& settings);

  // By its session's cookie or bearer token, or its Basic login. Throws HttpRefusal.
  Account Identify(const HttpRequest& request, Instant now = SteadyClock::now());

  // Gives a new session's token. It ends when its account changes or goes. Throws HttpRefusal.
  std::string LogIn(const std::string& name, const std::string& password, const std::string& client,
                    Instant now = SteadyClock::now());
  void LogOut(const HttpRequest& request);

  bool needs_login();
  std::vector<Account> accounts();
  // Saves what `change` makes of the accounts. Throws Conflict if no engineer would be left.
  void ChangeAccounts(const std::function<void(std::vector<Account>&)>& change);

 private:
  struct Session {
    Account account;
    Instant used;
  };

  void Refresh();
  std::optional<Account> Resume(const std::string& token, Instant now);
  void Open(const std::string& token, const std::string& name, const std::string& password,
            const std::string& client, Instant now);

  const std::filesystem::path file_;
  std::mutex hashing_;  // One password at a time, for memory's sake. Guards failures_.
  std::map<std::string, std::deque<Instant>> failures_;

  std::mutex mutex_;  // Guards the rest.
  std::filesystem::file_time_type file_time_;
  std::vector<Account> accounts_;
  bool needs_login_ = false;                 // Once set it stays, whatever becomes of the file.
  std::map<std::string, Session> sessions_;  // By the token's hash.
};

}  // namespace beltwatch
