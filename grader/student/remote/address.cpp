#include "grader/student/remote/address.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include "common/input_error.h"
#include "common/text.h"

namespace warplab {
namespace {

[[noreturn]] void refuse_address() {
  throw InputError("that is no server's address; write one such as https://warplab.example.edu");
}

bool is_host(const std::string& host) {
  in6_addr parsed{};
  if (host.starts_with('[') && host.ends_with(']'))
    return inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &parsed) == 1;
  return !host.empty() && host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") == std::string::npos;
}

bool is_loopback_host(const std::string& host) {
  in_addr parsed{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &parsed) == 1 && host.starts_with("127."));
}

}  // namespace

ServerAddress ServerAddress::from(std::string_view typed) {
  std::string text = lower_case(trim(typed));
  std::optional<std::string> scheme;
  if (starts_with_any(text, {"https://", "http://"})) {
    scheme = text.substr(0, text.find(':'));
    text.erase(0, scheme->size() + 3);
  }
  text = text.substr(0, text.find_first_of("/?#"));
  const std::size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  const std::string host = text.substr(0, colon);
  const std::string port = colon == std::string::npos ? "" : text.substr(colon + 1);
  const int number = leading_number(port);
  const bool bad_port = colon != std::string::npos && (number < 1 || number > 65535 || std::to_string(number) != port);
  if (!is_host(host) || bad_port) refuse_address();
  const bool loopback = is_loopback_host(host);
  // A bare word is more likely a token than a host, and must not go to a name server.
  if (!scheme && !loopback && text.find_first_of(".:") == std::string::npos) refuse_address();
  if (!scheme) scheme = loopback ? "http" : "https";
  if (scheme == "http" && !loopback)
    throw InputError("plain http would show your token and your file to the network; use the server's https address");
  const bool usual_port = port.empty() || number == (scheme == "http" ? 80 : 443);
  return {fmt::format("{}://{}{}", *scheme, host, usual_port ? "" : ":" + port), loopback};
}

}  // namespace warplab
