// Requests and answers as plain values.
#pragma once
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

namespace warplab::server {

using Fields = std::map<std::string, std::string>;

inline std::optional<std::string> field_in(const Fields& fields, const std::string& name) {
  const auto found = fields.find(name);
  return found == fields.end() ? std::nullopt : std::optional(found->second);
}

struct HttpRequest {
  std::string method;
  std::string path;
  std::string peer;  // its address
  Fields query{};
  Fields headers{};  // by their names in lower case
  Fields cookies{};
  std::string body{};
};

enum class Status {
  ok = 200,
  created = 201,
  not_modified = 304,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  length_required = 411,
  too_large = 413,
  too_many_requests = 429,
  headers_too_large = 431,
  unavailable = 503
};

struct HttpResponse {
  std::string body{};
  Status status = Status::ok;
  std::string type = "application/json";
  std::optional<std::filesystem::path> file{};  // is sent in place of the body, with an ETag
  Fields headers{};
};

// Its message is shown to whoever has asked.
class Refusal : public std::runtime_error {
 public:
  Refusal(Status status, const std::string& why, std::optional<int> retry_seconds = {})
      : std::runtime_error(why), status(status), retry_seconds(retry_seconds) {}

  Status status;
  std::optional<int> retry_seconds;
};

// What is decided from a request's headers, before its body is read.
struct Admission {
  std::optional<std::string> sender;  // only one who is known may send a large body
  std::function<HttpResponse(const HttpRequest&)> answer;
};

// It and the answer may throw Refusal, and are called from many threads.
using Router = std::function<Admission(const HttpRequest&)>;

}  // namespace warplab::server
