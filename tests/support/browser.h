// Headless Chromium, driven through chromedriver. A test first skips for lack_of_programs("chromium chromedriver").
#pragma once
#include <functional>
#include <string>
#include <vector>

#include "grader/base/process.h"
#include "tests/support/user.h"

// WebDriver's codes.
namespace keys {
inline const std::string backspace = "\uE003";
inline const std::string tab = "\uE004";
inline const std::string enter = "\uE007";
inline const std::string control = "\uE009";
inline const std::string escape = "\uE00C";
inline const std::string down = "\uE015";
}  // namespace keys

// Elements are named by CSS selectors. What cannot be done throws std::runtime_error, with the page's text.
class Browser {
 public:
  // Its profile is in the user's folder, and what it downloads goes to `downloads` there.
  explicit Browser(const User& user);

  void open(const std::string& url);
  void reload();
  void resize(int width, int height);
  void forget_cookies();

  // Holds the keys down together.
  void press(const std::vector<std::string>& chord);
  // Presses Tab until the control that a screen reader calls so has the focus.
  void tab_to(const std::string& label);
  // Tabs to it, and presses Enter.
  void activate(const std::string& label);
  // Replaces the text of the field that has the focus.
  void paste(const std::string& text);
  void choose_files(const std::vector<std::string>& names);
  void double_click(const std::string& selector);
  // Waits for a question, says yes, and returns it.
  std::string confirm();

  int count(const std::string& selector);
  // Of the first match, or null if there is none.
  Json property(const std::string& selector, const std::string& name);
  // What can be read in the first match.
  std::string text(const std::string& selector = "body");
  void await(const std::string& what, const std::function<bool()>& holds);
  void await_text(const std::string& selector, const std::string& part);

  // Each of these gives what has come since it was last called.
  std::vector<std::string> console_errors();  // apart from requests that failed
  std::vector<std::string> bodies_posted_to(const std::string& path);

  std::string screenshot();  // a PNG

 private:
  // The answer's value, which has an `error` if the command failed. A null body makes it a GET.
  Json try_command(const std::string& path, const Json& body = nullptr);
  Json command(const std::string& path, const Json& body = nullptr);
  Json devtools(const std::string& method, const Json& parameters);
  Json find(const std::string& selector);
  std::string focused_label();

  const User& user_;
  warplab::Descriptor port_holder_;
  int port_;
  warplab::Process driver_;  // the browser ends with it
  std::string session_ = "/session";
};
