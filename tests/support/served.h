// A course server on loopback, for the folder `out` of a user. A test first skips for lack_of_sandbox().
#pragma once
#include <csignal>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "grader/base/process.h"
#include "tests/support/http.h"
#include "tests/support/user.h"

// One lab, which is quick to grade. More tables may follow it.
inline const std::string served_course =
    "assigned = [\"conv_scalar\"]\n[labs.conv_scalar]\ncalls = 12\nsize = { width = 200, height = 100 }\n";
inline const std::string served_roster =
    "id,name,email\n"
    "s1,Ada Example,ada@example.org\n"
    "s2,Bodo Sample,bodo@example.org\n"
    "s3,Cleo Madeup,cleo@example.org\n";

struct Serving {
  std::string course = served_course;
  std::string roster = served_roster;
  std::vector<std::string> options{};  // for `serve`
  std::vector<std::string> wrapper{};  // a program, with its arguments, that starts it and `tokens`
};

// What cannot be done throws std::runtime_error, with the server's output.
class Served {
 public:
  // Writes course.toml and roster.csv, starts the server on a free port, and gets everyone's token.
  explicit Served(const User& user, const Serving& serving = {});

  int port() const { return port_; }
  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  // `who` is a student's key, or "instructor".
  const std::string& token(const std::string& who) const { return tokens_.at(who); }
  // Runs `warplab tokens out` with these options, and keeps the students' new tokens. Returns what it printed.
  std::string issue_tokens(const std::vector<std::string>& options = {});
  // All that the server has printed, in every run.
  std::string output();

  HttpAnswer ask(const HttpRequest& request);
  // These take a path under /api/v1, and send the token of `who` unless that is empty.
  HttpRequest request(const std::string& who, const std::string& method, const std::string& path,
                      const Json& body = nullptr) const;
  HttpAnswer get(const std::string& who, const std::string& path) { return ask(request(who, "GET", path)); }
  HttpAnswer post(const std::string& who, const std::string& path, const Json& body) {
    return ask(request(who, "POST", path, body));
  }
  // The JSON of a GET that must succeed.
  Json read(const std::string& who, const std::string& path);

  // Returns the attempt's id.
  int send(const std::string& student, const std::string& text, const std::string& kind = "submit",
           const std::string& lab = "conv_scalar");
  // The attempt, once it is done.
  Json finished(int attempt);
  void await(const std::string& what, const std::function<bool()>& holds, double seconds = 300);

  // Returns the server's status, as waitpid gives it.
  int stop(int signal = SIGKILL);
  // Starts it again, on the same port.
  void start();

 private:
  [[noreturn]] void fail(const std::string& what);

  const User& user_;
  Serving serving_;
  int port_ = 0;
  std::unique_ptr<warplab::Process> process_;
  std::string earlier_output_;
  std::map<std::string, std::string> tokens_;
};

// The body of POST /attempts for one file, named mine.cpp or mine.cu, with a new key.
Json upload_of(const std::string& text, const std::string& kind = "submit", const std::string& lab = "conv_scalar");

// Waits until a `warplab serve` says where it listens. Throws if it ends first.
int port_of_server(warplab::Process& server);
