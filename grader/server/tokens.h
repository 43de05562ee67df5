// Who may ask. Tokens and sessions are random, and only their hashes are kept.
#pragma once
#include <optional>
#include <string>

#include "grader/server/server_file.h"

namespace warplab::server {

enum class Role { student, instructor };

struct Holder {
  Role role;
  std::string student{};  // the roster's key
};

// Everything here throws InputError.
class Tokens {
 public:
  explicit Tokens(ServerFile& file) : file_(file) {}

  // The holder's earlier token ends, and so do its sessions.
  std::string issue(const Holder& holder);
  void revoke(const Holder& holder);
  // Also if it has been revoked.
  bool was_issued_to(const Holder& holder);
  std::optional<Holder> holder_of_token(const std::string& token);

  // Returns the cookie's value.
  std::string open_session(const std::string& token);
  void close_session(const std::string& cookie);
  std::optional<Holder> holder_of_session(const std::string& cookie);

 private:
  ServerFile& file_;
};

}  // namespace warplab::server
