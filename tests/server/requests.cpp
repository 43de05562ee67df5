// Requests that are too large, too slow, malformed or repeated.
#include <sys/resource.h>

#include <list>
#include <map>

#include "tests/server/classroom.h"

using namespace warplab;

namespace {

Json upload_named(const std::vector<std::string>& names) {
  Json upload = upload_of("");
  upload["files"] = Json::array();
  for (const std::string& name : names) upload["files"].push_back({{"name", name}, {"base64", base64_of("int a;\n")}});
  return upload;
}

// For a text in ASCII.
std::string as_notepad_saves_utf16(const std::string& text) {
  std::string bytes = "\xff\xfe";
  for (const char letter : replace_all(text, "\n", "\r\n")) bytes.append(1, letter).append(1, '\0');
  return bytes;
}

// Lets this process open as many files as it may. Returns a reason to skip if that is fewer.
std::string lack_of_descriptors(rlim_t count) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_max >= count ? "" : "needs " + std::to_string(count) + " open files";
}

}  // namespace

TEST_CASE("Every style sheet that the front page links to is served, and one has the colours") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  const std::string page = server.ask({"GET", "/"}).body;
  std::string styles;
  for (const std::string_view line : split(page, '\n')) {
    if (!contains(line, "stylesheet")) continue;
    const HttpAnswer sheet = server.ask({"GET", "/" + std::string(between(line, "href=\"", "\""))});
    CHECK_HAS(sheet.header("content-type"), "text/css");
    styles += sheet.body;
  }
  CHECK_HAS(styles, "--paper:");
}

TEST_CASE("A request past a limit is refused before its body is read, and a slow one is cut off") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  const HttpConnection silent(server.port());
  HttpConnection dripping(server.port());
  dripping.send("GET /api/v1/course HTTP/1.1\r\nHost: localhost\r\nX-Slow: ");

  const auto announcing = [&](const std::string& who, const std::string& path, const HttpHeaders& headers) {
    HttpRequest request = server.request(who, "POST", path);
    request.headers.insert(headers.begin(), headers.end());
    return server.ask(request);
  };
  check_refusal(announcing("s1", "/attempts", {{"Content-Length", std::to_string(4 * mebibyte + 1)}}), 413);
  check_refusal(announcing("", "/session", {{"Content-Length", "4097"}}), 413);
  CHECK(announcing("", "/attempts", {{"Content-Length", "1000000"}, {"Expect", "100-continue"}}).status == 401);
  for (const char* const length : {"-1", "1x", "99999999999999999999999"})
    CHECK(announcing("s1", "/attempts", {{"Content-Length", length}}).status / 100 == 4);
  check_refusal(server.ask({"GET", "/", {{"X-Long", std::string(17 * kibibyte, 'a')}}}), 431);
  CHECK(server.ask({"GET", "/", {{"X-Long", std::string(15 * kibibyte, 'a')}}}).status == 200);

  INFO("a client that sends all of its body first still gets to read the refusal");
  check_refusal(server.post("s1", "/attempts", upload_of(std::string(4 * mebibyte, 'a'))), 413);
  const HttpAnswer too_long = server.post("s1", "/attempts", upload_of(std::string(mebibyte + 1, 'a')));
  CHECK((too_long.status == 400 || too_long.status == 413));

  const auto raw = [&](const std::string& bytes) {
    HttpConnection connection(server.port());
    connection.send(bytes);
    return connection.receive();
  };
  const std::string post = "POST /api/v1/session HTTP/1.1\r\nHost: localhost\r\nX-Warplab: 1\r\n";
  check_refusal(raw(post + "Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"), 411);
  CHECK(raw(post + "Content-Length: 2\r\nContent-Length: 3\r\n\r\n{} ").status == 400);
  CHECK(raw("\x16\x03\x01 not HTTP\r\n\r\n").status == 400);
  CHECK(raw("GET /\xff\xfe%00%zz HTTP/1.1\r\nHost: localhost\r\n\r\n").status / 100 == 4);

  INFO("each byte does not buy more time");
  HttpAnswer cut_off;
  server.await(
      "the slow sender is answered",
      [&] {
        dripping.send("a");
        return (cut_off = dripping.receive(1)).status != 0;
      },
      120);
  check_refusal(cut_off, 408);
  server.await("the silent one is dropped", [&] { return !silent.send("\r"); });
  CHECK(server.read("instructor", "/attempts")["attempts"].empty());
}

TEST_CASE("A body that never ends is given up", "[slow]") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  HttpConnection connection(server.port());
  const std::string bytes =
      connection.bytes_of(server.request("s1", "POST", "/attempts", upload_of(right_conv("cut"))));
  connection.send(bytes.substr(0, bytes.size() - 1));
  check_refusal(connection.receive(300), 408);
  CHECK(server.read("s1", "/attempts")["attempts"].empty());
}

TEST_CASE("One address cannot take all connections, and the server outlives a full house") {
  SKIP_IF_ANY(lack_of_sandbox() + lack_of_descriptors(4096));
  const User user;
  // As most systems start a program.
  Served server(user, {.wrapper = {"prlimit", "--nofile=1024:4096"}});
  std::list<HttpConnection> open;
  // Each is in the middle of a body, for which it has a minute. "100 Continue" shows that it was let in.
  HttpRequest unfinished = server.request("", "POST", "/session");
  unfinished.headers.insert({{"Content-Length", "100"}, {"Expect", "100-continue"}});
  const auto fill_from = [&](const std::string& address) {
    HttpAnswer answer;
    for (int count = 0; count < 500; ++count) {
      HttpConnection connection(server.port(), address);
      if ((answer = connection.ask(unfinished)).status != 100) break;
      open.push_back(std::move(connection));
    }
    check_refusal(answer, 503);
    return open.size();
  };
  CHECK(fill_from("127.0.0.2") == 400);
  CHECK(fill_from("127.0.0.3") == 800);
  // The last requests of the fixture may still be closing.
  CHECK(fill_from("127.0.0.4") == Approx(1000).margin(3));
  open.clear();
  server.await("there is room again", [&] { return server.get("", "/course").status == 200; });
  CHECK(server.finished(server.send("s1", unbuildable("after")))["verdict"] == "compile_error");
}

TEST_CASE("A malformed hand-in is refused with a reason, and costs nothing") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  const Json before = server.read("s1", "/me");
  for (const std::string& body :
       std::vector<std::string>{"", "{", "[]", "null", "7", "{}", "{\"kind\": \"\xff\"}", std::string(1'000'000, '['),
                                "{\"kind\":" + std::string(500'000, '[') + std::string(500'000, ']') + "}"}) {
    INFO(body.substr(0, 20));
    HttpRequest request = server.request("s1", "POST", "/attempts");
    request.body = body;
    check_refusal(server.ask(request), 400);
  }

  const auto refused = [&](const Json& upload) {
    INFO(upload.dump().substr(0, 400));
    const HttpAnswer answer = server.post("s1", "/attempts", upload);
    check_refusal(answer, answer.status == 404 ? 404 : 400);
    CHECK_LACKS(answer.body, "json.exception");
  };
  for (const Json& change : Json::parse(R"([
         {"kind": null}, {"kind": "grade"}, {"kind": 1}, {"lab": null}, {"lab": "hevc_32"}, {"lab": "../conv_scalar"},
         {"key": null}, {"key": "short"}, {"key": 12345678}, {"files": null}, {"files": []}, {"files": "mine.cpp"},
         {"files": [7]}, {"files": [{"name": "mine.cpp"}]}, {"files": [{"name": "mine.cpp", "base64": "a*b="}]},
         {"files": [{"name": "mine.cpp", "base64": "aW50I"}]}, {"file": 7}, {"file": "a\u0000b.cpp"},
         {"kind": "bench", "rival": 7}, {"kind": "sweep", "sizes": "many"},
         {"kind": "sweep", "sizes": {"a": 1}}])")) {
    Json upload = upload_of(unbuildable("never"));
    upload.merge_patch(change);
    refused(upload);
  }
  Json long_key = upload_of(unbuildable("never"));
  long_key["key"] = std::string(65, 'k');
  refused(long_key);
  refused(upload_of(std::string("\177ELF\0\0\0\0", 8)));

  for (const std::string& name : {std::string(), std::string("."), std::string(".."), user.path("escaped.h").string(),
                                  std::string("a\0b.h", 5), std::string("a\nb.h"), std::string(5000, 'a') + ".h"}) {
    refused(upload_named({name}));
    refused(upload_named({"mine.cpp", name}));
  }
  refused(upload_named({"../mine.cpp"}));
  refused(upload_named({"mine.cpp", "../../../../../../../../../.." + user.path("escaped.h").string()}));
  refused(upload_named({"mine.cpp", "mine.cpp"}));
  refused(upload_named({"mine.cpp", "a.h", "a.h"}));
  std::vector<std::string> many{"mine.cpp"};
  std::string includes;
  for (int header = 0; header < 65; ++header)
    includes += "#include \"" + many.emplace_back(std::to_string(header) + ".h") + "\"\n";
  Json with_many = upload_named(many);
  with_many["files"][0]["base64"] = base64_of(includes);
  refused(with_many);

  for (const char* const path : {"/attempts/0", "/attempts/-1", "/attempts/1x", "/attempts/99999999999999999999"})
    check_refusal(server.get("instructor", path), 404);
  for (const char* const path : {"/staff/regrade", "/staff/final", "/staff/gradebook"}) {
    for (const Json& body :
         Json::parse(R"([{}, [], {"lab": 7}, {"lab": "--help"}, {"attempt": "1"}, {"attempt": 9}])")) {
      INFO(path << " " << body);
      CHECK(server.post("instructor", path, body).status / 100 == 4);
    }
  }
  CHECK(!exists(user.path("escaped.h")));
  CHECK(server.read("s1", "/attempts")["attempts"].empty());
  CHECK(server.read("s1", "/me") == before);
}

TEST_CASE("A file as Windows saves it gets the clean file's result, and odd names stay text") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  const std::string name = "=Éva <b>O'Test</b>; DROP TABLE attempts";
  Served server(user, {.roster = served_roster + "s4," + name + ",eva@example.org\n"});
  CHECK(server.read("s4", "/me")["name"] == name);
  const std::string main_file = "#include \"parts/mine.h\"\n";
  const std::string header = "// a header\n\nint broken = undeclared;\n";
  const auto graded = [&](const std::string& student, const auto& save) {
    Json upload = upload_of(save(main_file), "bench");
    upload["files"][0]["name"] = "my Lösung $(1) 'a'.cpp";
    upload["files"].push_back({{"name", "parts/mine.h"}, {"base64", base64_of(save(header))}});
    const HttpAnswer receipt = server.post(student, "/attempts", upload);
    INFO(receipt.body);
    REQUIRE(receipt.status == 201);
    const Json attempt = server.finished(receipt.json()["id"]);
    return Json{{"sha256", attempt["sha256"]},
                {"findings", attempt["outcome"]["result"]["findings"]},
                {"source", server.read(student, attempt_path(attempt["id"]) + "/source")["files"]}};
  };
  const Json clean = graded("s1", [](const std::string& text) { return text; });
  CHECK(clean["findings"].at(0)["line"] == 3);
  CHECK(clean["findings"].at(0)["file"] == clean["source"].at(1)["name"]);
  CHECK(clean["source"].at(0)["name"] == "my Lösung $(1) 'a'.cpp");
  CHECK(clean["source"].at(1)["text"] == header);
  CHECK(graded("s2", [](const std::string& text) { return "\xef\xbb\xbf" + text; }) == clean);
  CHECK(graded("s3", [](const std::string& text) { return replace_all(text, "\n", "\r\n"); }) == clean);
  CHECK(graded("s4", as_notepad_saves_utf16) == clean);

  const int in_utf16 = server.send("s4", as_notepad_saves_utf16(right_conv("saved by Notepad")));
  const int in_latin1 = server.send("s3", right_conv("caf\xe9"));
  CHECK(mark_for(server, "s4", in_utf16)["verdict"] == "accepted");
  CHECK(mark_for(server, "s3", in_latin1)["verdict"] == "accepted");
  CHECK_HAS(server.read("s3", attempt_path(in_latin1) + "/source")["files"][0]["text"].get<std::string>(), "// caf");
  CHECK(server.get("instructor", "/attempts?student=s4'%20OR%20'1'='1").body.find("\"id\"") == std::string::npos);
}

TEST_CASE("Hand-ins that arrive together each get their own receipt, or their own refusal") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.course = served_course + "[server]\nhand_ins_per_hour = 5\n"});
  const std::vector<std::string> students{"s1", "s2", "s3"};
  std::list<HttpConnection> connections;
  for (int number = 0; number < 21; ++number) {
    const Json upload = upload_of(unbuildable(std::to_string(number)));
    const HttpConnection& connection = connections.emplace_back(server.port());
    connection.send(connection.bytes_of(server.request(students[number % 3], "POST", "/attempts", upload)));
  }
  std::map<int, int> receipts;  // the attempt of each number
  int number = 0;
  for (HttpConnection& connection : connections) {
    const HttpAnswer answer = connection.receive();
    if (answer.status == 201) receipts[number] = answer.json()["id"];
    if (answer.status != 201) check_refusal(answer, 429);
    ++number;
  }
  server.stop();
  server.start();
  CHECK(receipts.size() == 15);
  for (const auto& [sent, id] : receipts)
    CHECK(server.read(students[sent % 3], attempt_path(id) + "/source")["files"][0]["text"] ==
          unbuildable(std::to_string(sent)));
  for (const std::string& student : students) CHECK(server.read(student, "/attempts")["attempts"].size() == 5);
}

TEST_CASE("A retry is not a second attempt, even at the same moment, past the quota or after a restart") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.course = served_course + "[server]\nhand_ins_per_hour = 2\nbenches_per_hour = 4\n"});
  const Json upload = upload_of(unbuildable("once"));
  std::list<HttpConnection> racing;
  for (int copy = 0; copy < 8; ++copy) racing.emplace_back(server.port());
  for (const HttpConnection& connection : racing)
    connection.send(connection.bytes_of(server.request("s1", "POST", "/attempts", upload)));
  std::multiset<int> statuses;
  std::set<int> ids;
  for (HttpConnection& connection : racing) {
    const HttpAnswer answer = connection.receive();
    statuses.insert(answer.status);
    ids.insert(answer.json().value("id", 0));
  }
  CHECK(statuses.count(201) == 1);
  CHECK(statuses.count(200) == 7);
  REQUIRE(ids.size() == 1);
  CHECK(server.read("s1", "/me")["hand_ins_left"] == 1);

  server.send("s1", unbuildable("second"));
  const auto check_quota = [&] {
    const HttpAnswer third = server.post("s1", "/attempts", upload_of(unbuildable("third")));
    check_refusal(third, 429);
    CHECK(leading_number(third.header("retry-after")) > 3000);
    CHECK(leading_number(third.header("retry-after")) <= 3601);
    CHECK(server.post("s1", "/attempts", upload).json()["id"] == *ids.begin());
  };
  check_quota();
  server.stop();
  server.start();
  check_quota();
  CHECK(server.read("s1", "/attempts")["attempts"].size() == 2);

  INFO("benches have a quota of their own, of which a sweep takes three");
  server.finished(server.send("s1", unbuildable("sweep"), "sweep"));
  CHECK(server.read("s1", "/me")["benches_left"] == 1);

  server.finished(server.send("s1", unbuildable("bench"), "bench"));
  check_refusal(server.post("s1", "/attempts", upload_of(unbuildable("bench"), "bench")), 429);
  CHECK(server.post("s2", "/attempts", upload).status == 201);

  INFO("another file must not get the receipt of the one that had its key");
  Json other = upload_of(unbuildable("other"));
  other["key"] = upload["key"];
  check_refusal(server.post("s2", "/attempts", other), 400);
}
