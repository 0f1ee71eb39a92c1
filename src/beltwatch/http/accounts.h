#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace beltwatch {

// Each may do all that those before it may.
enum class Role : std::uint8_t { kViewer, kOperator, kEngineer };

std::string_view RoleName(Role role);
// Throws Error, which lists the names.
Role ParseRole(const std::string& name);

struct Account {
  std::string name;
  Role role = Role::kViewer;
  std::string hash;  // Argon2id, with its salt and costs.

  bool operator==(const Account&) const = default;
};

// Throws Error for a name or password that breaks a rule. Hashing takes 64 MB and some 50 ms.
Account NewAccount(const std::string& name, Role role, const std::string& password);
bool PasswordMatches(const Account& account, const std::string& password);

// A file that is not there has no accounts. These throw Error naming the file and the cause.
std::vector<Account> ReadAccounts(const std::filesystem::path& file);
void WriteAccounts(const std::filesystem::path& file, const std::vector<Account>& accounts);

// Replaces the account of that name, if there is one.
void PutAccount(std::vector<Account>& accounts, const Account& account);
// Throws NotFound.
void RemoveAccount(std::vector<Account>& accounts, const std::string& name);

}  // namespace beltwatch
