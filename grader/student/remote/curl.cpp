#include "grader/student/remote/curl.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/process.h"
#include "grader/base/scratch.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr int connect_seconds = 10;
constexpr int request_seconds = 90;
constexpr std::size_t largest_response = 64 * mebibyte;

// From curl's manual.
enum CurlExit : int {
  curl_not_http = 1,
  curl_untrusted_certificate = 60,
  curl_response_too_large = 63,
  curl_unreadable_certificate = 77
};

// The files that it names lie in `folder`.
Command curl_command(const Login& login, const std::string& path, const fs::path& folder) {
  // --disable must come first. It keeps out .curlrc, which could turn off the check of certificates.
  Command command{.arguments = words(
                      fmt::format("curl --disable --silent --show-error --globoff --connect-timeout {} --max-time {} "
                                  "--max-filesize {} --header @/dev/fd/3 --dump-header headers --output response",
                                  connect_seconds, request_seconds, largest_response)),
                  .directory = folder,
                  .environment = {{"WARPLAB_TOKEN", ""}},
                  // Other users can read a process's arguments, but not its pipes.
                  .inputs = {"Content-Type: application/json\n" +
                             (login.token.empty() ? "" : "Authorization: Bearer " + login.token + "\n")},
                  .file_limit = largest_response};
  std::vector<std::string>& arguments = command.arguments;
  arguments.insert(arguments.end(), {"--write-out", "status=%{http_code}\n", "--url", login.server.url + path});
  // A proxy would get the token in the clear.
  if (login.server.loopback) arguments.insert(arguments.end(), {"--noproxy", "*"});
  return command;
}

[[noreturn]] void explain_curl_failure(const Completed& completed, const std::string& url) {
  if (!completed.started()) throw InputError("talking to the course server needs curl: sudo apt install curl");
  const int status = completed.status.value_or(0);
  if (WIFSIGNALED(status) || WEXITSTATUS(status) == curl_response_too_large)
    throw GraderError(fmt::format("the answer of {} is too large to read", url));
  const std::string why = to_utf8(between(between(completed.output, "curl: (", "\n"), ") ", "\n"));
  switch (WEXITSTATUS(status)) {
    case curl_not_http:
      throw InputError(fmt::format("{} is no course server, since it does not speak HTTP; check the port", url));
    case curl_untrusted_certificate:
      throw InputError(fmt::format(
          "the certificate of {0} is not trusted ({1}). If your class has its own, run warplab login {0} --ca FILE",
          url, why));
    case curl_unreadable_certificate:
      throw InputError(fmt::format("the certificates to trust cannot be read ({})", why));
    default:
      throw ServerAway(fmt::format("no answer from {} ({})", url, why.empty() ? "the request took too long" : why));
  }
}

}  // namespace

HttpResponse request_with_curl(const Login& login, const std::string& path, const std::optional<std::string>& json_body,
                               StopToken stop) {
  const Scratch scratch;
  const fs::path& folder = scratch.path();
  Command command = curl_command(login, path, folder);
  if (json_body) {
    write_file(folder / "request", *json_body);
    command.arguments.insert(command.arguments.end(), {"--data-binary", "@request"});
  }
  if (login.certificate) {
    write_file(folder / "trusted.pem", *login.certificate);
    command.arguments.insert(command.arguments.end(), {"--cacert", "trusted.pem"});
  }
  write_file(folder / "response", "");  // curl may make none for an empty body
  const Completed completed = run_to_end(command, stop, request_seconds + connect_seconds);
  if (!completed.succeeded()) explain_curl_failure(completed, login.server.url);
  const std::string headers = lower_case(read_file(folder / "headers"));
  return {leading_number(between(completed.output, "status=", "\n")), read_file(folder / "response"),
          leading_number(trim(between(headers, "\nretry-after:", "\n")))};
}

}  // namespace warplab
