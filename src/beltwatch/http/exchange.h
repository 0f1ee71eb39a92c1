#pragma once

// A request and its reply, free of the library that carries them.

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "beltwatch/core/error.h"
#include "beltwatch/core/json.h"

namespace beltwatch {

enum class HttpStatus : std::uint16_t {
  kOk = 200,
  kCreated = 201,
  kNoContent = 204,
  kBadRequest = 400,
  kUnauthorized = 401,
  kForbidden = 403,
  kNotFound = 404,
  kMethodNotAllowed = 405,
  kConflict = 409,
  kTooLarge = 413,
  kUnsupportedMediaType = 415,
  kTooManyRequests = 429,
  kInternalError = 500,
  kUnavailable = 503,
};

// A request is refused with this status.
class HttpRefusal : public Error {
 public:
  HttpRefusal(HttpStatus status, std::string_view message)
      : Error("{}", message), status_(status) {}
  HttpStatus status() const { return status_; }

 private:
  HttpStatus status_;
};

struct HttpRequest {
  std::string method;
  std::vector<std::string> path;  // Its segments, decoded, so that one may hold a '/'.
  std::multimap<std::string, std::string> query;
  std::map<std::string, std::string> headers;  // By name in lower case.
  std::string body;
  std::string client;  // Its IP address.

  // Empty if it is absent.
  std::string Header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

// Sends a piece of a reply, and returns whether the client is still there.
using HttpWriter = std::function<bool(std::string_view)>;

struct HttpReply {
  HttpStatus status = HttpStatus::kOk;
  std::string content_type;
  std::map<std::string, std::string> headers;

  // At most one of these. If `stream` throws, the client sees the reply break off.
  std::string body;
  std::filesystem::path file;
  std::function<void(const HttpWriter&)> stream;
};

HttpReply JsonReply(const Json& json, HttpStatus status = HttpStatus::kOk);
HttpReply ErrorReply(HttpStatus status, std::string_view message);

}  // namespace beltwatch
