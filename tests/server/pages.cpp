// The server's pages in Chromium. With WARPLAB_SCREENSHOTS=FOLDER, a picture of each view is left there.
#include <cstdlib>
#include <set>

#include "tests/support/browser.h"
#include "tests/support/catch.h"
#include "tests/support/samples.h"
#include "tests/support/served.h"

namespace {

const std::string markup = "<img src=x class=planted>";
const std::string course_for_pages = "title = \"Example class\"\npseudonyms = false\n" + served_course;

// Cleo's name is markup, and the leaderboard shows names.
Serving serving_for_pages() {
  return {.course = course_for_pages + "deadline = 2099-03-04T23:59:00Z\n",
          .roster =
              "id,name,email,Grade\n"
              "s1,Ada Example,ada@example.org,\n"
              "s2,Bodo Sample,bodo@example.org,\n"
              "s3,Cleo " +
              markup + ",cleo@example.org,\n"};
}

// What must hold of every view.
void check_view(Browser& browser, const std::string& name) {
  INFO("the view " << name);
  for (const int width : {390, 1280}) {
    browser.resize(width, 800);
    CHECK(browser.property("html", "scrollWidth") == browser.property("html", "clientWidth"));
    if (const char* folder = std::getenv("WARPLAB_SCREENSHOTS"))
      warplab::write_file(std::filesystem::path(folder) / (name + "-" + std::to_string(width) + ".png"),
                          browser.screenshot());
  }
  CHECK(browser.count(".planted") == 0);
  // A breach of the content policy would be among these.
  for (const std::string& error : browser.console_errors()) FAIL_CHECK(error);
}

// Follows a link by keyboard, and waits for the page that has this in its title.
void follow_link(Browser& browser, const std::string& link, const std::string& title) {
  browser.activate(link);
  browser.await_text("title", title);
}

void enter_token(Browser& browser, const std::string& token) {
  browser.tab_to("Your token");
  browser.paste(token);
  browser.press({keys::enter});
}

void sign_in_at(Browser& browser, const std::string& url, const std::string& token) {
  browser.open(url);
  browser.await_text("title", "Sign in");
  enter_token(browser, token);
  browser.await_text("#top", "Sign out");
}

std::string as_utf16_with_bom(const std::string& ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : ascii) bytes.append({letter, '\0'});
  return bytes;
}

}  // namespace

TEST_CASE("In Chromium a student reads a lab, mends a file and hands it in, by keyboard alone") {
  SKIP_IF_ANY(lack_of_sandbox());
  SKIP_IF_ANY(lack_of_programs("chromium chromedriver"));
  const User user;
  Served server(user, serving_for_pages());
  Browser browser(user);
  const auto send_from_editor = [&](const std::string& text, const std::string& button) {
    browser.tab_to("conv_scalar.cpp");
    browser.paste(text);
    browser.activate(button);
  };

  browser.open(server.url());
  browser.await_text("main", "Nobody has handed in");
  check_view(browser, "empty-board");
  follow_link(browser, "Sign in", "Sign in");
  enter_token(browser, "not-a-token");
  browser.await_text("main .notice.bad", "token");
  check_view(browser, "sign-in");
  enter_token(browser, " " + server.token("s1") + " ");
  browser.await_text("title", "Labs");
  CHECK_HAS(browser.text(), "30 benches and 20 hand-ins left");
  check_view(browser, "labs");

  follow_link(browser, "Task", "convolution");
  CHECK_HAS(browser.text("article"), "void conv5x5(");
  CHECK(browser.count("article a:not([href^='#/'], [href^='http'])") == 0);
  check_view(browser, "task");
  follow_link(browser, "rules of every lab", "Handout");
  CHECK(browser.text(":focus") == "Rules of every lab");
  CHECK_HAS(browser.text("article"), "A right file earns 100 points.");
  CHECK_FALSE(warplab::contains(browser.text("article"), "<!--"));
  CHECK(browser.count("article a[href='#/task/conv_scalar']") == 2);
  check_view(browser, "handout");

  follow_link(browser, "Labs", "Labs");
  follow_link(browser, "Your file", "Your file");
  CHECK(browser.property("textarea", "value") == kit_file("labs/conv/conv_scalar.cpp"));
  check_view(browser, "editor");
  browser.activate("Hand in");
  browser.await_text("main", "still holds the starter");
  send_from_editor("", "Hand in");
  browser.await_text("main", "The editor is empty");

  send_from_editor(scalar_conv("no_such_name = 1;  // " + markup), "Time it");
  browser.await_text(".headline", "compile error");
  CHECK_HAS(browser.text(".blamed"), markup);
  CHECK_HAS(browser.text(".source .finding"), "no_such_name");
  check_view(browser, "findings");

  follow_link(browser, "Back to your file", "Your file");
  const std::string wrong = scalar_conv("std::puts(\"" + markup + "\"); filter.shift += 1;", "#include <cstdio>");
  send_from_editor(wrong, "Time it");
  browser.await_text(".headline", "wrong answer");
  CHECK_HAS(browser.text(".printed"), markup);
  browser.await("the picture", [&] { return browser.property("figure img", "naturalWidth") > 0; });
  check_view(browser, "wrong-answer");

  follow_link(browser, "Back to your file", "Your file");
  browser.reload();
  browser.await_text("title", "Your file");
  CHECK(browser.property("textarea", "value") == wrong);
  send_from_editor(scalar_conv(), "Time it");
  browser.await_text(".headline", "accepted in");
  check_view(browser, "bench");
  follow_link(browser, "Hand in this file", "Hand-in");
  check_view(browser, "receipt");
  browser.await_text(".headline", "accepted in");

  follow_link(browser, "Your attempts", "Attempts");
  browser.await_text("tbody tr", "counts");
  CHECK(browser.count("tbody tr") == 4);
  CHECK(browser.count("svg circle") == 2);
  CHECK_HAS(browser.property("svg", "ariaLabel").get<std::string>(), "2 timed attempts");
  CHECK_HAS(browser.text(), "27 benches and 19 hand-ins left");
  check_view(browser, "attempts");
  follow_link(browser, "Ranks", "Leaderboard");
  browser.await_text(".own", "Ada Example");
  check_view(browser, "own-board");

  follow_link(browser, "Labs", "Labs");
  follow_link(browser, "Your file", "Your file");
  browser.tab_to("conv_scalar.cpp");
  browser.paste("// not sent");
  browser.activate("Sign out");
  CHECK_HAS(browser.confirm(), "deletes your draft of conv_scalar");
  browser.await_text("title", "Leaderboard");
  sign_in_at(browser, server.url() + "/#/work/conv_scalar", server.token("s1"));
  browser.await_text("title", "Your file");
  CHECK(browser.property("textarea", "value") == kit_file("labs/conv/conv_scalar.cpp"));
}

TEST_CASE("In Chromium an upload survives wrong files, an ended session, a double click and a restart of the server") {
  SKIP_IF_ANY(lack_of_sandbox());
  SKIP_IF_ANY(lack_of_programs("chromium chromedriver"));
  const User user;
  Served server(user, serving_for_pages());
  Browser browser(user);
  const std::string saved_by_notepad =
      as_utf16_with_bom(scalar_conv("static_assert(taps == 5);", "#include \"own/taps.h\""));
  user.write("mine.cpp", saved_by_notepad);
  user.write("taps.h", "constexpr int taps = 5;\n");
  user.write("report.docx", "PK\3\4");
  user.write("huge.cpp", std::string(2 * warplab::mebibyte, ' '));
  user.write("broken.cpp", "not C++");
  const auto attempts_received = [&] { return server.read("s1", "/attempts").at("attempts").size(); };

  sign_in_at(browser, server.url() + "/#/work/conv_scalar", server.token("s1"));
  browser.await_text("title", "Your file");
  browser.tab_to("Write or paste it here");
  browser.press({keys::down});
  browser.choose_files({"report.docx", "huge.cpp"});
  browser.await_text("main",
                     "report.docx is neither a .cpp file nor a header; huge.cpp has 2 MiB, and the limit is 1 MiB");
  browser.choose_files({"taps.h"});
  browser.activate("Hand in");
  browser.await_text("main", "Choose your .cpp file first");
  browser.choose_files({"mine.cpp"});
  browser.await_text(".files li", "mine.cpp");
  check_view(browser, "upload");

  browser.forget_cookies();
  browser.activate("Hand in");
  browser.await_text("dialog", "Your session has ended");
  check_view(browser, "session-ended");
  CHECK(attempts_received() == 0);
  enter_token(browser, server.token("s1"));
  browser.await_text(".headline", "accepted");
  CHECK_HAS(browser.text(), "own/taps.h");
  const Json sent = Json::parse(browser.bodies_posted_to("/attempts").at(0));
  CHECK(bytes_of_base64(sent["files"][0]["base64"]) == saved_by_notepad);

  follow_link(browser, "Back to your file", "Your file");
  browser.choose_files({"broken.cpp"});
  browser.double_click("main .primary");
  browser.await_text(".headline", "compile error");
  CHECK(browser.bodies_posted_to("/attempts").size() == 1);
  CHECK(attempts_received() == 2);

  follow_link(browser, "Back to your file", "Your file");
  browser.choose_files({"broken.cpp"});
  server.stop();
  browser.activate("Hand in");
  browser.await_text("main", "You have no receipt yet");
  server.start();
  follow_link(browser, "Hand in", "Hand-in");
  const std::vector<std::string> tries = browser.bodies_posted_to("/attempts");
  CHECK(tries.size() > 2);
  CHECK(std::set(tries.begin(), tries.end()).size() == 1);  // so all had one key
  CHECK(attempts_received() == 3);

  browser.open(server.url() + "/#/queue");
  browser.await_text("main", "only for the instructor");
  check_view(browser, "refused");
}

TEST_CASE("In Chromium the leaderboard moves without a reload, and the instructor runs the course by keyboard alone") {
  SKIP_IF_ANY(lack_of_sandbox());
  SKIP_IF_ANY(lack_of_programs("chromium chromedriver"));
  const User user;
  Served server(user, serving_for_pages());
  Browser browser(user);

  browser.open(server.url());
  browser.await_text("main", "Nobody has handed in");
  browser.activate("Show on a projector");
  browser.await_text(".projector", "Live");
  CHECK(browser.property("#top", "offsetHeight") == 0);
  CHECK_HAS(browser.text(".countdown"), "days left");
  const int cleos = server.send("s3", scalar_conv());
  browser.await_text(".standings", "Cleo " + markup);
  CHECK_HAS(browser.text(".projector"), "Latest: Cleo");
  check_view(browser, "projector");
  browser.press({keys::escape});
  browser.await_text("main", "Find a name");
  check_view(browser, "board");

  server.stop();
  browser.await_text("#connection", "cannot be reached");
  check_view(browser, "unreachable");
  server.start();
  browser.await("the warning to go", [&] { return browser.text("#connection").empty(); });

  follow_link(browser, "Sign in", "Sign in");
  server.send("s2", "not C++");
  enter_token(browser, server.token("instructor"));
  browser.await_text("title", "Queue");
  check_view(browser, "queue");
  user.write("course.toml", "no TOML");
  browser.await_text(".finding", "course.toml");
  user.write("course.toml", course_for_pages);  // the final timing cannot be asked for before a deadline
  browser.await("the problem to go", [&] { return browser.count(".finding") == 0; });

  follow_link(browser, "Students", "Students");
  browser.await_text("tbody", "compile error");
  CHECK_HAS(browser.text("tbody tr"), "Ada Example");
  browser.tab_to("Sort by");
  browser.press({keys::down});
  browser.await_text("tbody tr", "Cleo " + markup);
  check_view(browser, "students");
  browser.tab_to("Find");
  browser.paste("compile");
  browser.await_text("tbody tr", "Bodo Sample");
  CHECK(browser.count("tbody tr") == 1);
  browser.paste("cleo");
  follow_link(browser, "Cleo " + markup, "Cleo " + markup);
  check_view(browser, "student");
  follow_link(browser, "Hand-in " + std::to_string(cleos), "Hand-in");
  CHECK_HAS(browser.text(".source"), "void conv5x5(");
  check_view(browser, "staff-attempt");
  browser.activate("Regrade");
  browser.await_text("main", "It was put back in the queue");
  server.finished(cleos);

  follow_link(browser, "Labs", "Labs");
  browser.activate("Regrade the lab");
  browser.confirm();
  browser.await_text("main", "2 hand-ins went back in the queue");
  server.finished(cleos);
  browser.activate("Run the final timing");
  browser.confirm();
  browser.await_text("main", "has been asked for");
  check_view(browser, "staff-labs");
  follow_link(browser, "Attempts", "Attempts");
  check_view(browser, "staff-attempts");
  follow_link(browser, "Ranks", "Leaderboard");
  browser.await_text(".state", "Final");

  follow_link(browser, "Gradebook", "Gradebook");
  browser.tab_to("The column's heading");
  browser.paste("No such column");
  browser.press({keys::enter});
  browser.await_text("main .notice.bad", "No such column");
  browser.paste("Grade");
  browser.press({keys::enter});
  browser.await_text("main", "Download");
  check_view(browser, "gradebook");
  const std::string name = browser.property("a[download]", "download");
  browser.activate("Download " + name);
  const std::string download = "downloads/" + name;
  browser.await("the download", [&] { return exists(user.path(download)) && !user.read(download).empty(); });
  CHECK_HAS(user.read(download), "bodo@example.org,0");
  CHECK_HAS(user.read(download), "cleo@example.org,10");  // 100, and a bonus
}
