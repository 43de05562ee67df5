#include "grader/student/remote/login.h"

#include <fmt/format.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/environment.h"
#include "grader/base/outputs.h"
#include "grader/config/course_rules.h"
#include "grader/report/json_values.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t longest_token = 256;

fs::path logins_file() {
  fs::path folder = environment_variable("XDG_CONFIG_HOME");
  if (!folder.is_absolute()) folder = fs::path(environment_variable("HOME")) / ".config";
  if (!folder.is_absolute()) throw InputError("there is no place for your token; set HOME or XDG_CONFIG_HOME");
  return folder / "warplab/logins.json";
}

}  // namespace

std::string token_from(std::string_view pasted) {
  const std::string text = replace_all(plain_text(pasted).value_or("\x7f"), "\u00A0", " ");
  std::string token = join(words(text), "");
  if (token.empty()) throw InputError("no token was given; your instructor has one for you");
  const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (token.size() > longest_token || !std::all_of(token.begin(), token.end(), is_visible))
    throw InputError("that is no token; copy only the token that your instructor gave you");
  return token;
}

Logins::Logins(const Installation& installation, const std::optional<std::string>& course_file)
    : kit_root_(installation.root), course_url_(load_course_rules(installation, course_file).server.url.value_or("")) {
  try {
    const JsonValue stored = JsonValue::parse(read_text(logins_file()));
    for (const JsonValue& each : stored.at("servers"))
      secrets_[text_at(each, "url")] = {text_at(each, "token"), optional_text_at(each, "certificate")};
    stored.at("last_used").get_to(last_used_);
  } catch (const std::exception&) {
    return;
  }
}

std::optional<std::string> Logins::chosen_url() const {
  if (std::string given = environment_variable("WARPLAB_SERVER"); !given.empty()) return given;
  if (last_used_.contains(course_url_)) return last_used_.at(course_url_);
  return course_url_.empty() ? std::nullopt : std::optional(course_url_);
}

std::optional<std::string> Logins::default_url() const {
  return course_url_.empty() || !environment_variable("WARPLAB_SERVER").empty() ? chosen_url() : course_url_;
}

Login Logins::to(const ServerAddress& server) const {
  const auto found = secrets_.find(server.url);
  return found == secrets_.end() ? Login{server} : Login{server, found->second.token, found->second.certificate};
}

Login Logins::current() const {
  const std::string given_token = environment_variable("WARPLAB_TOKEN");
  if (!given_token.empty() && environment_variable("WARPLAB_SERVER").empty())
    throw InputError("WARPLAB_TOKEN is set without WARPLAB_SERVER, which must name the server that may see it");
  const std::optional<std::string> url = chosen_url();
  if (!url) throw InputError("no course server is known; run warplab login URL, with the address from your instructor");
  Login login = to(ServerAddress::from(*url));
  if (!given_token.empty()) login.token = given_token;
  if (login.token.empty())
    throw InputError(fmt::format("you are not logged in; run warplab login {}", login.server.url));
  login.token = token_from(login.token);
  return login;
}

fs::path Logins::keep(const Login& login) {
  fs::path file = logins_file();
  const fs::path folder = file.parent_path();
  if (lies_in(weakly_canonical(folder), weakly_canonical(kit_root_))) {
    throw InputError(fmt::format("{} lies in the kit, with which your token could be handed on; set XDG_CONFIG_HOME",
                                 folder.string()));
  }
  secrets_[login.server.url] = {login.token, login.certificate};
  last_used_[course_url_] = login.server.url;
  JsonValue servers = JsonValue::array();
  for (const auto& [url, secrets] : secrets_) {
    servers.push_back(
        {{"url", url}, {"token", secrets.token}, {"certificate", text_or_null(secrets.certificate.value_or(""))}});
  }
  prepare_folder(folder);
  // Many people keep their configuration in a repository.
  write_file(folder / ".gitignore", "*\n");
  write_file(file, compact_text({{"format", 1}, {"servers", servers}, {"last_used", last_used_}}) + "\n", 0600);
  return file;
}

}  // namespace warplab
