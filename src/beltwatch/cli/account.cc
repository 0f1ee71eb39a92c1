#include <termios.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/output.h"
#include "beltwatch/http/accounts.h"
#include "beltwatch/service/site_settings.h"

namespace beltwatch {
namespace {

struct AccountArguments {
  std::filesystem::path site;
  std::string name;
  std::string role;
  bool json = false;
};

std::string ReadLine() {
  std::string line;
  std::getline(std::cin, line);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

// Never from the command line, which other users can read.
std::string AskForPassword() {
  termios usual = {};
  if (tcgetattr(STDIN_FILENO, &usual) != 0) return ReadLine();
  termios quiet = usual;
  quiet.c_lflag = (quiet.c_lflag & ~ECHO) | ECHONL;
  tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
  std::cerr << "Password: ";
  std::string password = ReadLine();
  std::cerr << "Again: ";
  const std::string again = ReadLine();
  tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  if (password != again) throw Error("the two passwords differ");
  return password;
}

// Prints the site's accounts, after saving what `change`, if given, makes of them.
void Manage(const AccountArguments& arguments,
            const std::function<void(std::vector<Account>&)>& change) {
  const std::filesystem::path file = ReadSiteFile(arguments.site).http.accounts;
  std::vector<Account> accounts = ReadAccounts(file);
  if (change) {
    change(accounts);
    WriteAccounts(file, accounts);
  }
  for (const Account& account : accounts) {
    arguments.json ? PrintJson({{"name", account.name}, {"role", RoleName(account.role)}})
                   : PrintLine(fmt::format("{:<10}{}", RoleName(account.role), account.name));
  }
  if (accounts.empty()) PrintNote(fmt::format("{} has no accounts", file.string()));
}

}  // namespace

void AddAccountCommand(CLI::App& app) {
  const auto arguments = std::make_shared<AccountArguments>();
  CLI::App* account = app.add_subcommand("account", "Manage who may use a site's API");
  account->footer("Example:\n  beltwatch account add site.toml wang --role operator");
  account->require_subcommand(1);
  const auto add_command = [&](const std::string& name, const std::string& purpose,
                               const std::string& rest) {
    CLI::App* command =
        AddCommand(*account, name, purpose, "beltwatch account " + name + " site.toml" + rest,
                   arguments->json);
    command->add_option("SITE", arguments->site, "The site file")->required();
    if (!rest.empty()) command->add_option("NAME", arguments->name, "The account")->required();
    return command;
  };

  CLI::App* add =
      add_command("add", "Add or replace an account; its password is read from standard input",
                  " wang --role operator");
  add->add_option("--role", arguments->role, "What it may do")
      ->default_val("viewer")
      ->check(CLI::IsMember({"viewer", "operator", "engineer"}, CLI::ignore_case));
  add->callback([arguments] {
    Manage(*arguments, [&](std::vector<Account>& accounts) {
      PutAccount(accounts,
                 NewAccount(arguments->name, ParseRole(arguments->role), AskForPassword()));
    });
  });
  add_command("remove", "Remove an account", " wang")->callback([arguments] {
    Manage(*arguments,
           [&](std::vector<Account>& accounts) { RemoveAccount(accounts, arguments->name); });
  });
  add_command("list", "List the accounts", "")->callback([arguments] { Manage(*arguments, {}); });
}

}  // namespace beltwatch
