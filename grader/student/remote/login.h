// The tokens that a user has given to `login`, each kept with the one server that may see it.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "grader/config/installation.h"
#include "grader/student/remote/address.h"

namespace warplab {

struct Login {
  ServerAddress server;
  std::string token{};                       // empty for a request that needs none
  std::optional<std::string> certificate{};  // in PEM; it is trusted in place of the system's
};

// Drops the white space and byte-order mark that come with pasting and saving. Throws InputError.
std::string token_from(std::string_view pasted);

class Logins {
 public:
  // A damaged file reads as an empty one.
  Logins(const Installation& installation, const std::optional<std::string>& course_file);

  // WARPLAB_SERVER, or else the server that `login` was last given in this course, or else the course's own.
  std::optional<std::string> chosen_url() const;
  // WARPLAB_SERVER, or else the course's own, or else the one that `login` was last given.
  std::optional<std::string> default_url() const;
  // With whatever is stored for that server.
  Login to(const ServerAddress& server) const;
  // For the chosen server, and with a token. Throws InputError.
  Login current() const;

  // Returns the file that holds it. Throws InputError.
  std::filesystem::path keep(const Login& login);

 private:
  struct Secrets {
    std::string token;
    std::optional<std::string> certificate;
  };

  std::filesystem::path kit_root_;
  std::string course_url_;                        // empty if the course names none
  std::map<std::string, Secrets> secrets_;        // by the server's URL
  std::map<std::string, std::string> last_used_;  // a server's URL, by the course's
};

}  // namespace warplab
