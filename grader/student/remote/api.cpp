#include "grader/student/remote/api.h"

#include <fmt/format.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/pause.h"
#include "grader/student/remote/curl.h"

namespace warplab {
namespace {

constexpr int deepest_json = 32;  // copying a deeper value could overflow the stack
constexpr std::size_t longest_refusal = 500;
constexpr double first_retry_seconds = 0.25;
constexpr double longest_retry_seconds = 5;

std::optional<JsonValue> object_in(const std::string& body) {
  const auto shallow = [](int depth, JsonValue::parse_event_t /*event*/, JsonValue& /*value*/) {
    return depth < deepest_json;
  };
  JsonValue value = JsonValue::parse(body, shallow, false);
  if (!value.is_object()) return std::nullopt;
  return value;
}

std::optional<std::string> refusal_in(const std::optional<JsonValue>& answer, const std::string& token) {
  if (!answer || !answer->value("error", JsonValue()).is_string()) return std::nullopt;
  std::string text = text_at(*answer, "error");
  if (!token.empty()) text = replace_all(text, token, "(your token)");
  if (text.ends_with('.')) text.pop_back();
  return to_utf8(text.substr(0, longest_refusal));
}

std::string wait_text(int seconds) {
  if (seconds <= 0) return "later";
  return seconds < 120 ? fmt::format("in {} s", seconds) : fmt::format("in {} minutes", (seconds - 1) / 60 + 1);
}

JsonValue answer_in(const HttpResponse& response, const Login& login) {
  const int status = response.status;
  const std::string& url = login.server.url;
  std::optional<JsonValue> answer = object_in(response.body);
  if (status / 100 == 2 && answer) return std::move(*answer);
  const std::optional<std::string> refusal = refusal_in(answer, login.token);
  const std::string why = refusal.value_or(fmt::format("HTTP status {}", status));
  // A reverse proxy gives 502 or 504 while the server restarts.
  if (status == 408 || (status >= 502 && status <= 504))
    throw ServerAway(fmt::format("{} cannot answer now ({})", url, why));
  if (status / 100 == 3) {
    throw InputError(
        fmt::format("{} redirects elsewhere, and your token must not follow; log in with the server's "
                    "present address, or first sign in to this network",
                    url));
  }
  if (status == 429)
    throw GraderError(
        fmt::format("the server refuses: {}; try again {}", why, wait_text(response.retry_after_seconds)));
  if (status / 100 == 5) throw GraderError(fmt::format("the server has failed ({})", why));
  if (status == 413 && !refusal) throw InputError("the file and its headers are too large for the server's proxy");
  if (!refusal) refuse_as_no_course_server(url);
  if (status == 401) {
    throw InputError(
        fmt::format("{0} does not know this token; it may be mistyped or revoked. Get yours from your "
                    "instructor, and run warplab login {0}",
                    url));
  }
  throw InputError("the server refuses: " + why);
}

}  // namespace

JsonValue ServerApi::student() const {
  JsonValue who = get("/me");
  const JsonValue role = who.value("role", JsonValue());
  if (role == "instructor")
    throw InputError(
        "this is the instructor's token, which is for the server's pages; files are sent with a student's");
  if (role != "student" || !who["student"].is_string() || !who["name"].is_string())
    refuse_as_no_course_server(login_.server.url);
  return who;
}

JsonValue ServerApi::patiently(const std::string& path, const std::optional<std::string>& body) const {
  const Deadline deadline = in_seconds(patience_seconds_);
  double delay = first_retry_seconds;
  for (bool first = true;; first = false) {
    try {
      return answer_in(request_with_curl(login_, "/api/v1" + path, body, invocation_.stop), login_);
    } catch (const ServerAway& away) {
      if (Clock::now() >= deadline) throw;
      if (first) invocation_.console.progress(fmt::format("trying again: {}", away.what()));
    }
    pause_for(delay, invocation_.stop);
    delay = std::min(2 * delay, longest_retry_seconds);
  }
}

void refuse_as_no_course_server(const std::string& url) {
  throw InputError(fmt::format(
      "{} does not answer as a course server does; check the address and its port, or first sign in to this network",
      url));
}

}  // namespace warplab
