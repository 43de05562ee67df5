// Tells who is asking, and keeps out guessers and other sites' forms.
#pragma once
#include <map>
#include <mutex>
#include <string>

#include "grader/base/clock.h"
#include "grader/server/http.h"
#include "grader/server/listener.h"
#include "grader/server/tokens.h"

namespace warplab::server {

// Its functions throw Refusal.
class Gate {
 public:
  Gate(Tokens& tokens, Transport transport) : tokens_(tokens), transport_(transport) {}

  // For every request.
  void require_own_site(const HttpRequest& request) const;

  // By the request's token, or else its cookie.
  Holder holder_of(const HttpRequest& request);
  Holder holder_of_token(const std::string& token, const HttpRequest& request);

  // Each returns a value for Set-Cookie.
  std::string sign_in(const std::string& token);
  std::string sign_out(const HttpRequest& request);

 private:
  std::string cookie_name() const;
  std::string cookie_line(const std::string& value, int seconds) const;

  Tokens& tokens_;
  Transport transport_;
  std::mutex mutex_;
  std::map<std::string, Deadline> forgiven_at_;      // by address: when its wrong guesses no longer count
  std::map<std::string, std::string> last_address_;  // by a right token's hash
};

}  // namespace warplab::server
