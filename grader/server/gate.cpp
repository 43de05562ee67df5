#include "grader/server/gate.h"

#include <fmt/format.h>

#include "common/text.h"
#include "grader/base/sha256.h"
#include "grader/server/limits.h"

namespace warplab::server {
namespace {

// A proxy adds the address that it has seen at the end. What stands before that is the sender's own word.
std::string address_of(const HttpRequest& request, Transport transport) {
  const std::optional<std::string> forwarded = field_in(request.headers, "x-forwarded-for");
  if (transport != Transport::proxy || !forwarded) return request.peer;
  return std::string(trim(forwarded->substr(forwarded->rfind(',') + 1)).substr(0, 64));
}

}  // namespace

void Gate::require_own_site(const HttpRequest& request) const {
  // Another site could otherwise have its own name lead to 127.0.0.1, and read what it asks for.
  if (transport_ == Transport::loopback && !names_this_machine(field_in(request.headers, "host").value_or("")))
    throw Refusal(Status::forbidden, "this server answers only to localhost, unless it is started with --behind-proxy");
  if (request.method == "GET" || request.method == "HEAD" || request.headers.contains("authorization")) return;
  // A browser lets no other site add a header unless the server agrees, and this one never does.
  if (!request.headers.contains("x-warplab") ||
      field_in(request.headers, "sec-fetch-site").value_or("same-origin") != "same-origin")
    throw Refusal(Status::forbidden, "this needs a token, or must come from the server's own pages");
}

Holder Gate::holder_of(const HttpRequest& request) {
  if (const std::optional<std::string> credentials = field_in(request.headers, "authorization")) {
    const std::vector<std::string> parts = words(*credentials);
    return holder_of_token(parts.size() == 2 && lower_case(parts[0]) == "bearer" ? parts[1] : "", request);
  }
  const std::optional<std::string> cookie = field_in(request.cookies, cookie_name());
  if (const std::optional<Holder> holder = cookie ? tokens_.holder_of_session(*cookie) : std::nullopt) return *holder;
  throw Refusal(Status::unauthorized, "sign in with your token first");
}

// A whole lecture hall may have one address, so one guesser there must not shut out those who are already at work.
Holder Gate::holder_of_token(const std::string& token, const HttpRequest& request) {
  const std::optional<Holder> holder = tokens_.holder_of_token(token);
  const std::string address = address_of(request, transport_);
  const std::string hash = sha256(token);
  const std::chrono::seconds pause(seconds_between_guesses);
  const Deadline now = Clock::now();
  const std::lock_guard lock(mutex_);
  if (holder && last_address_.contains(hash) && last_address_[hash] == address) return *holder;
  std::erase_if(forgiven_at_, [&](const auto& entry) { return entry.second < now; });
  Deadline& forgiven = forgiven_at_.try_emplace(address, now).first->second;
  if (forgiven > now + (free_guesses - 1) * pause)
    throw Refusal(Status::too_many_requests, "too many wrong tokens have come from your address; wait a moment",
                  seconds_between_guesses);
  if (holder) {
    last_address_[hash] = address;
    return *holder;
  }
  forgiven += pause;
  throw Refusal(Status::unauthorized,
                "the token is wrong, or has been replaced or revoked; your instructor can give you a new one");
}

std::string Gate::sign_in(const std::string& token) {
  return cookie_line(tokens_.open_session(token), session_days * 24 * 3600);
}

std::string Gate::sign_out(const HttpRequest& request) {
  if (const std::optional<std::string> cookie = field_in(request.cookies, cookie_name()))
    tokens_.close_session(*cookie);
  return cookie_line("", 0);
}

// With that prefix, no other host of the university's domain can set it.
std::string Gate::cookie_name() const { return transport_ == Transport::loopback ? "warplab" : "__Host-warplab"; }

std::string Gate::cookie_line(const std::string& value, int seconds) const {
  return fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_name(), value, seconds,
                     transport_ == Transport::loopback ? "" : "; Secure");
}

}  // namespace warplab::server
