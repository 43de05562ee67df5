#include "tests/support/browser.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stdexcept>
#include <thread>

#include "common/text.h"
#include "tests/support/http.h"

using namespace warplab;

namespace {

constexpr double browser_patience_seconds = 300;

// Left to choose, chromedriver takes a free IPv6 port and gives up if that is in use for IPv4. While this socket is
// bound, the kernel gives its port to nobody who asks for any free one, and yet chromedriver may listen on it.
int reserve_port(const Descriptor& holder) {
  const int yes = 1;
  checked(setsockopt(holder.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes), "share a port");
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t length = sizeof address;
  checked(bind(holder.get(), reinterpret_cast<sockaddr*>(&address), length), "bind a socket");
  checked(getsockname(holder.get(), reinterpret_cast<sockaddr*>(&address), &length), "read a socket's port");
  return ntohs(address.sin_port);
}

Command driver_command(const User& user, int port) {
  // Both programs are killed in the end, so all that they write must lie where the test removes it.
  return {.arguments = {"chromedriver", "--port=" + std::to_string(port)},
          .environment = {{"HOME", user.path()}, {"TMPDIR", user.path()}}};
}

Json capabilities_for(const User& user) {
  std::vector<std::string> flags = words(
      "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
      "--disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe --lang=en-US");
  flags.push_back("--user-data-dir=" + user.path("profile").string());
  if (geteuid() == 0) flags.emplace_back("--no-sandbox");  // without which it refuses to start as root
  const Json options{{"binary", find_program("chromium").value().string()},
                     {"args", flags},
                     {"prefs", {{"download.default_directory", user.path("downloads").string()}}}};
  return {{"goog:chromeOptions", options},
          {"goog:loggingPrefs", {{"browser", "SEVERE"}, {"performance", "ALL"}}},
          {"unhandledPromptBehavior", "ignore"}};
}

bool is_driver_error(const Json& value) { return value.is_object() && value.contains("error"); }

std::string path_of_element(const Json& element) { return "/element/" + element.front().get<std::string>(); }

}  // namespace

Browser::Browser(const User& user)
    : user_(user),
      port_holder_(checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket")),
      port_(reserve_port(port_holder_)),
      driver_(driver_command(user, port_)) {
  const Deadline deadline = in_seconds(browser_patience_seconds);
  while (!HttpConnection(port_).connected()) {
    if (driver_.wait_for_exit(in_seconds(0.05)) || Clock::now() > deadline)
      throw std::runtime_error("chromedriver did not start: " + driver_.output());
  }
  const Json session = command("", {{"capabilities", {{"alwaysMatch", capabilities_for(user)}}}});
  session_ += "/" + session.at("sessionId").get<std::string>();
  resize(1280, 800);
}

Json Browser::try_command(const std::string& path, const Json& body) {
  const HttpRequest request{
      .method = body.is_null() ? "GET" : "POST", .target = session_ + path, .body = body.is_null() ? "" : body.dump()};
  const HttpAnswer answer = HttpConnection(port_).ask(request);
  if (answer.status == 0) throw std::runtime_error("chromedriver did not answer " + path + ": " + driver_.output());
  return answer.json().at("value");
}

Json Browser::command(const std::string& path, const Json& body) {
  Json value = try_command(path, body);
  if (is_driver_error(value)) throw std::runtime_error(path + " failed: " + value.at("message").get<std::string>());
  return value;
}

Json Browser::devtools(const std::string& method, const Json& parameters) {
  return command("/goog/cdp/execute", {{"cmd", method}, {"params", parameters}});
}

void Browser::open(const std::string& url) { command("/url", {{"url", url}}); }

void Browser::reload() { command("/refresh", Json::object()); }

void Browser::resize(int width, int height) {
  devtools("Emulation.setDeviceMetricsOverride",
           {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

void Browser::forget_cookies() { devtools("Network.clearBrowserCookies", Json::object()); }

void Browser::press(const std::vector<std::string>& chord) {
  Json actions = Json::array();
  for (const char* type : {"keyDown", "keyUp"}) {
    for (const std::string& key : chord) actions.push_back({{"type", type}, {"value", key}});
  }
  command("/actions", {{"actions", Json::array({{{"type", "key"}, {"id", "keyboard"}, {"actions", actions}}})}});
}

std::string Browser::focused_label() {
  const Json focused = try_command("/element/active");
  const Json label = is_driver_error(focused) ? Json() : try_command(path_of_element(focused) + "/computedlabel");
  return label.is_string() ? std::string(trim(label.get<std::string>())) : "";
}

void Browser::tab_to(const std::string& label) {
  constexpr int most_presses = 200;
  for (int presses = 0; focused_label() != label; ++presses) {
    if (presses == most_presses) throw std::runtime_error("Tab does not reach " + label + " in:\n" + text());
    press({keys::tab});
  }
}

void Browser::activate(const std::string& label) {
  tab_to(label);
  press({keys::enter});
}

void Browser::paste(const std::string& text) {
  press({keys::control, "a"});
  press({keys::backspace});
  if (!text.empty()) devtools("Input.insertText", {{"text", text}});
}

void Browser::choose_files(const std::vector<std::string>& names) {
  std::vector<std::string> paths;
  paths.reserve(names.size());
  for (const std::string& name : names) paths.push_back(user_.path(name));
  command(path_of_element(find("input[type=file]").at(0)) + "/value", {{"text", join(paths, "\n")}});
}

void Browser::double_click(const std::string& selector) {
  Json actions = Json::array({{{"type", "pointerMove"}, {"origin", find(selector).at(0)}, {"x", 0}, {"y", 0}}});
  for (const char* type : {"pointerDown", "pointerUp", "pointerDown", "pointerUp"})
    actions.push_back({{"type", type}, {"button", 0}});
  command("/actions", {{"actions", Json::array({{{"type", "pointer"}, {"id", "mouse"}, {"actions", actions}}})}});
}

std::string Browser::confirm() {
  await("a question", [&] { return try_command("/alert/text").is_string(); });
  std::string question = command("/alert/text");
  command("/alert/accept", Json::object());
  return question;
}

Json Browser::find(const std::string& selector) {
  return command("/elements", {{"using", "css selector"}, {"value", selector}});
}

int Browser::count(const std::string& selector) { return static_cast<int>(find(selector).size()); }

Json Browser::property(const std::string& selector, const std::string& name) {
  for (;;) {
    const Json found = find(selector);
    if (found.empty()) return nullptr;
    Json value = try_command(path_of_element(found[0]) + "/property/" + name);
    if (!is_driver_error(value)) return value;
    // The page may have drawn the element again between the two commands.
    if (value.at("error") != "stale element reference") throw std::runtime_error(value.dump());
  }
}

std::string Browser::text(const std::string& selector) {
  const Json shown = property(selector, "innerText");
  return shown.is_string() ? shown.get<std::string>() : "";
}

void Browser::await(const std::string& what, const std::function<bool()>& holds) {
  const Deadline deadline = in_seconds(browser_patience_seconds);
  while (!holds()) {
    if (Clock::now() > deadline) throw std::runtime_error("waited in vain for " + what + " in:\n" + text());
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

void Browser::await_text(const std::string& selector, const std::string& part) {
  await(part, [&] { return contains(text(selector), part); });
}

std::vector<std::string> Browser::console_errors() {
  std::vector<std::string> errors;
  for (const Json& entry : command("/se/log", {{"type", "browser"}})) {
    if (entry.value("source", "") != "network") errors.push_back(entry.at("message"));
  }
  return errors;
}

std::vector<std::string> Browser::bodies_posted_to(const std::string& path) {
  std::vector<std::string> bodies;
  for (const Json& entry : command("/se/log", {{"type", "performance"}})) {
    const Json event = Json::parse(entry.at("message").get<std::string>()).at("message");
    if (event.at("method") != "Network.requestWillBeSent") continue;
    const Json& request = event.at("params").at("request");
    if (request.at("method") == "POST" && request.at("url").get<std::string>().ends_with(path))
      bodies.push_back(request.at("postData"));
  }
  return bodies;
}

std::string Browser::screenshot() { return bytes_of_base64(command("/screenshot")); }
