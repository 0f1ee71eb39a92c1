// Logging in and out, and managing accounts.

#include "beltwatch/http/api_call.h"

namespace beltwatch {
namespace {

Json AccountJson(const Account& account) {
  return {{"name", account.name}, {"role", RoleName(account.role)}};
}

std::string SessionCookie(const ApiCall& call, const std::string& token) {
  return fmt::format("{}={}; Path=/; HttpOnly; SameSite=Strict{}{}", Gatekeeper::kCookie, token,
                     call.settings.tls() ? "; Secure" : "", token.empty() ? "; Max-Age=0" : "");
}

HttpReply GetSession(const ApiCall& call) {
  Json json = AccountJson(call.caller);
  json["accounts"] = call.gatekeeper.needs_login();
  return JsonReply(json);
}

HttpReply LogIn(const ApiCall& call) {
  const std::string token =
      call.gatekeeper.LogIn(call.Text("name"), call.Text("password"), call.request.client);
  ApiCall theirs = call;
  theirs.caller = call.gatekeeper.Identify({.headers = {{"authorization", "Bearer " + token}}});
  theirs.Audit("log-in", "", "from " + call.request.client);
  Json json = AccountJson(theirs.caller);
  json["token"] = token;
  HttpReply reply = JsonReply(json);
  reply.headers["Set-Cookie"] = SessionCookie(call, token);
  return reply;
}

HttpReply LogOut(const ApiCall& call) {
  call.gatekeeper.LogOut(call.request);
  return {.status = HttpStatus::kNoContent, .headers = {{"Set-Cookie", SessionCookie(call, "")}}};
}

HttpReply ListAccounts(const ApiCall& call) {
  return JsonReply(JsonList(call.gatekeeper.accounts(), AccountJson));
}

HttpReply SetAccount(const ApiCall& call) {
  const Role role = ParseRole(call.Text("role"));
  const std::string password = call.Text("password");
  call.gatekeeper.ChangeAccounts([&](std::vector<Account>& accounts) {
    const auto found = std::ranges::find(accounts, call.parameter, &Account::name);
    if (found != accounts.end() && password.empty()) {
      found->role = role;
    } else {
      PutAccount(accounts, NewAccount(call.parameter, role, password));
    }
  });
  call.Audit("set-account", "", fmt::format("{}, {}", call.parameter, RoleName(role)));
  return NoContent();
}

HttpReply DeleteAccount(const ApiCall& call) {
  call.gatekeeper.ChangeAccounts(
      [&](std::vector<Account>& accounts) { RemoveAccount(accounts, call.parameter); });
  call.Audit("remove-account", "", call.parameter);
  return NoContent();
}

}  // namespace

std::vector<ApiRoute> AccountRoutes() {
  using enum Role;
  return {{"GET", "/api/v1/session", kViewer, "", GetSession},
          {"POST", "/api/v1/session", std::nullopt, "name password", LogIn},
          {"DELETE", "/api/v1/session", std::nullopt, "", LogOut},
          {"GET", "/api/v1/accounts", kEngineer, "", ListAccounts},
          {"PUT", "/api/v1/accounts/{}", kEngineer, "role password", SetAccount},
          {"DELETE", "/api/v1/accounts/{}", kEngineer, "", DeleteAccount}};
}

}  // namespace beltwatch
