#include <fmt/format.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/environment.h"
#include "grader/report/terminal.h"
#include "grader/student/commands.h"
#include "grader/student/remote/api.h"
#include "grader/student/remote/curl.h"

namespace warplab {
namespace {

constexpr std::size_t longest_input = 4 * kibibyte;

// While it lives, the terminal does not show what is typed.
class HiddenTyping {
 public:
  HiddenTyping() : terminal_(tcgetattr(STDIN_FILENO, &before_) == 0) {
    termios hidden = before_;
    hidden.c_lflag = (hidden.c_lflag & ~ECHO) | ECHONL;
    if (terminal_) tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
  }
  HiddenTyping(const HiddenTyping&) = delete;
  HiddenTyping& operator=(const HiddenTyping&) = delete;
  ~HiddenTyping() {
    if (terminal_) tcsetattr(STDIN_FILENO, TCSAFLUSH, &before_);
  }

  bool on_terminal() const { return terminal_; }

 private:
  termios before_{};
  bool terminal_;
};

// One line from a terminal, or all of a pipe or a file.
std::string read_token(const std::string& url, const Invocation& invocation) {
  const HiddenTyping typing;
  if (typing.on_terminal()) invocation.console.print_aside(fmt::format("Your token for {} (it is not shown): ", url));
  std::string text;
  while (text.size() < longest_input && !(typing.on_terminal() && text.ends_with('\n'))) {
    invocation.stop.throw_if_stopped();
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, 50) <= 0) continue;
    char byte = 0;
    if (read(STDIN_FILENO, &byte, 1) != 1) break;
    text += byte;
  }
  return token_from(text);
}

std::string read_certificate(const std::string& file) {
  std::string text = read_text(file);
  if (!contains(text, "-----BEGIN CERTIFICATE-----")) throw InputError(file + " holds no certificate in PEM form");
  return text;
}

// Asks without a token, so that a mistyped address never gets one.
std::string course_title(const Login& login, const Invocation& invocation) try {
  const JsonValue course = ServerApi({login.server, "", login.certificate}, invocation, 0).get("/course");
  if (!course.value("title", JsonValue()).is_string() || !course.contains("labs"))
    refuse_as_no_course_server(login.server.url);
  return text_at(course, "title");
} catch (const ServerAway& away) {
  throw GraderError(fmt::format("{}; check the address, its port, and whether it starts with https", away.what()));
}

}  // namespace

ExitCode login_command(const LoginOptions& options, const Invocation& invocation) {
  Logins logins(invocation.installation, options.course);
  const std::optional<std::string> typed = options.url ? options.url : logins.default_url();
  if (!typed) throw InputError("name the server that your instructor gave you: warplab login URL");
  Login login = logins.to(ServerAddress::from(*typed));
  const std::string url = login.server.url;
  if (options.certificate) login.certificate = read_certificate(*options.certificate);

  const std::string title = course_title(login, invocation);
  login.token = read_token(url, invocation);
  const JsonValue student = ServerApi(login, invocation, 0).student();
  const std::string file = logins.keep(login);
  invocation.console.print(printable(fmt::format("Logged in to {} at {} as {}. The token is kept in {}\n", title, url,
                                                 text_at(student, "name"), file)));
  for (const char* const variable : {"WARPLAB_SERVER", "WARPLAB_TOKEN"}) {
    if (!environment_variable(variable).empty())
      invocation.console.print_aside(fmt::format("{} is set, and comes before this login.\n", variable));
  }
  return exit_accepted;
}

}  // namespace warplab
