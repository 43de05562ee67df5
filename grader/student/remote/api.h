// The client's end of docs/server-api.md.
#pragma once
#include <optional>
#include <string>

#include "grader/report/invocation.h"
#include "grader/report/json_values.h"
#include "grader/student/remote/login.h"

namespace warplab {

// A request throws InputError if the user must change something, and otherwise GraderError.
class ServerApi {
 public:
  // While the server is away, a request is repeated for `patience_seconds`. So it must be safe to repeat.
  ServerApi(Login login, const Invocation& invocation, double patience_seconds)
      : login_(std::move(login)), invocation_(invocation), patience_seconds_(patience_seconds) {}

  // The paths start after /api/v1. The answer is an object.
  JsonValue get(const std::string& path) const { return patiently(path, std::nullopt); }
  JsonValue post(const std::string& path, const JsonValue& body) const { return patiently(path, compact_text(body)); }

  // The answer of /me. Refuses any token but a student's.
  JsonValue student() const;

 private:
  JsonValue patiently(const std::string& path, const std::optional<std::string>& body) const;

  Login login_;
  const Invocation& invocation_;
  double patience_seconds_;
};

[[noreturn]] void refuse_as_no_course_server(const std::string& url);

}  // namespace warplab
