#include "beltwatch/http/gatekeeper.h"

#include "support/support.h"

namespace beltwatch {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

HttpRequest Bearing(const std::string& token) {
  return {.headers = {{"authorization", "Bearer " + token}}};
}

class GatekeeperTest : public testing::Test {
 protected:
  static HttpSettings WithAccount(const ScratchFolder& folder) {
    WriteAccounts(folder / "accounts.toml", {NewAccount("王", Role::kEngineer, "password")});
    return {.address = "0.0.0.0", .accounts = folder / "accounts.toml"};
  }

  ScratchFolder folder_;
  Gatekeeper gatekeeper_{WithAccount(folder_)};
  Instant now_ = SteadyClock::now();
};

TEST_F(GatekeeperTest, ASessionEndsWhenIdleOrWhenItsAccountChanges) {
  const HttpRequest idle = Bearing(gatekeeper_.LogIn("王", "password", "1", now_));
  const HttpRequest busy = Bearing(gatekeeper_.LogIn("王", "password", "1", now_));
  EXPECT_EQ(gatekeeper_.Identify(busy, now_ + 11h).name, "王");
  EXPECT_EQ(gatekeeper_.Identify(busy, now_ + 13h).name, "王");
  EXPECT_THROW(gatekeeper_.Identify(idle, now_ + 13h), HttpRefusal);
  gatekeeper_.ChangeAccounts(
      [](auto& all) { PutAccount(all, NewAccount("王", Role::kEngineer, "another one")); });
  EXPECT_THROW(gatekeeper_.Identify(busy, now_ + 13h), HttpRefusal);
}

TEST_F(GatekeeperTest, WrongPasswordsBarOneClientForAMinute) {
  const auto refusal = [&](const char* name, const char* client, Instant time) {
    return ErrorOf([&] { gatekeeper_.LogIn(name, "password", client, time); });
  };
  for (size_t i = 0; i < Gatekeeper::kMaxFailuresPerClient; ++i) {
    EXPECT_THAT(refusal("nobody", "1", now_), HasSubstr("is wrong"));
  }
  EXPECT_THAT(refusal("王", "1", now_), HasSubstr("too many"));
  EXPECT_EQ(refusal("王", "2", now_), "");
  EXPECT_EQ(refusal("王", "1", now_ + 61s), "");
}

TEST_F(GatekeeperTest, ADamagedFileLetsNobodyIn) {
  Gatekeeper open({.accounts = folder_ / "later.toml"});
  EXPECT_EQ(open.Identify({}).name, "local");
  folder_.Write("later.toml", "[[account]]\nname = 'a'\npassword = 'plain'");
  EXPECT_THROW(open.Identify({}), HttpRefusal);
  EXPECT_THAT(ErrorOf([&] { ReadAccounts(folder_ / "later.toml"); }), HasSubstr("later.toml:3"));
}

TEST(HostAndOrigin, TakeAddressesAndOurOwnNames) {
  const auto passes = [](const std::string& host, const std::string& origin) {
    HttpRequest request{.headers = {{"host", host}}};
    if (!origin.empty()) request.headers["origin"] = origin;
    return ErrorOf([&] { CheckHostAndOrigin(request, {.hosts = {"box"}, .cert_file = "c"}); })
        .empty();
  };
  for (const char* host : {"[::1]:80", "10.0.0.1", "LOCALHOST:1", "Box:443"})
    EXPECT_TRUE(passes(host, ""));
  for (const char* host : {"", "127.0.0.1.test", "box.test", "box:1, other:1"})
    EXPECT_FALSE(passes(host, ""));
  EXPECT_TRUE(passes("box:1", "https://box:1"));
  EXPECT_FALSE(passes("box:1", "http://box:1"));
  EXPECT_FALSE(passes("box:1", "https://box:2"));
}

}  // namespace
}  // namespace beltwatch
