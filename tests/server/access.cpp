// Who may see and do what.
#include <filesystem>
#include <map>
#include <set>

#include "grader/config/installation.h"
#include "tests/server/classroom.h"

using namespace warplab;

namespace {

enum class Audience { anyone, any_token, students, owner, instructor };

struct GuardedRoute {
  std::string method;
  std::string path;
  Audience audience;
  Json body = nullptr;
};

// As docs/server-api.md has it, where s1 owns every attempt. 200 stands for any success.
int status_due(Audience audience, const std::string& who) {
  if (audience == Audience::anyone) return 200;
  if (who != "s1" && who != "s2" && who != "instructor") return 401;
  if (audience == Audience::students) return who == "instructor" ? 403 : 200;
  if (audience == Audience::owner) return who == "s2" ? 404 : 200;
  if (audience == Audience::instructor) return who == "instructor" ? 200 : 403;
  return 200;
}

HttpAnswer sign_in_with(Served& server, const std::string& token) {
  return server.post("", "/session", {{"token", token}});
}

std::string cookie_in(const HttpAnswer& answer) {
  const std::string header = answer.header("set-cookie");
  return header.substr(0, header.find(';'));
}

HttpRequest with_header(HttpRequest request, const std::string& name, const std::string& value) {
  request.headers[name] = value;
  return request;
}

std::string whole_text_of(const HttpAnswer& answer) { return Json(answer.headers).dump() + answer.body; }

// A new one each time, so that the pause after wrong tokens plays no part.
std::string unused_address() {
  static int used = 0;
  ++used;
  return "127.1." + std::to_string(used / 200) + "." + std::to_string(1 + used % 200);
}

}  // namespace

TEST_CASE("Every route answers each role as the API says, and shows nobody a classmate's name, source or findings") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.roster = "id,name,email\n"
                                 "s1,Ada Canaryname,canarymail@example.org\n"
                                 "s2,Bodo Sample,bodo@example.org\n"
                                 "s3,Cleo Madeup,cleo@example.org\n"});
  Json upload = upload_of(right_conv("canarysource"));
  upload["file"] = "canaryfile.cpp";
  const int accepted = server.post("s1", "/attempts", upload).json().at("id");
  const int rejected = server.send("s1", unbuildable("canaryfinding"));
  const int bench = server.send("s1", unbuildable("canarybench"), "bench");
  const std::string sha256 = server.finished(accepted)["sha256"];
  CHECK_HAS(server.finished(rejected)["outcome"]["result"]["findings"].dump(), "canaryfinding");
  server.finished(bench);
  mark_for(server, "s1", accepted);
  CHECK_HAS(server.get("s1", attempt_path(accepted) + "/source").body, "canarysource");

  std::map<std::string, std::vector<HttpHeaders>> credentials{{"nobody", {{}}}};
  for (const char* const who : {"s1", "s2", "s3", "instructor"}) {
    credentials[who] = {{{"Authorization", "Bearer " + server.token(who)}},
                        {{"Cookie", cookie_in(sign_in_with(server, server.token(who)))}}};
  }
  const auto spoilt = [](std::string text) { return text.replace(text.size() - 8, 8, "00000000"); };
  credentials["wrong"] = {{{"Authorization", spoilt(credentials["s1"][0]["Authorization"])}},
                          {{"Cookie", spoilt(credentials["s1"][1]["Cookie"])}},
                          {{"Authorization", "Bearer "}}};
  server.issue_tokens({"--revoke", "s3"});
  server.await("the token is revoked", [&] { return server.get("s3", "/me").status == 401; });

  // Its key is s1's too, which must not get s2 that attempt's receipt.
  const Json same_key = upload_of(unbuildable("plain"));
  server.post("s1", "/attempts", same_key);
  std::vector<GuardedRoute> routes{{"GET", "/course", Audience::anyone},
                                   {"GET", "/leaderboard", Audience::anyone},
                                   {"GET", "/leaderboard/conv_scalar", Audience::anyone},
                                   {"GET", "/me", Audience::any_token},
                                   {"GET", "/labs/conv_scalar", Audience::any_token},
                                   {"GET", "/handout", Audience::any_token},
                                   {"GET", "/attempts", Audience::any_token},
                                   {"GET", "/attempts?lab=conv_scalar&before=1000", Audience::any_token},
                                   {"POST", "/attempts", Audience::students, same_key},
                                   {"GET", "/staff/status", Audience::instructor},
                                   {"GET", "/staff/class", Audience::instructor},
                                   {"POST", "/staff/regrade", Audience::instructor, {{"attempt", rejected}}},
                                   {"POST", "/staff/final", Audience::instructor, {{"lab", "conv_scalar"}}},
                                   {"POST",
                                    "/staff/gradebook",
                                    Audience::instructor,
                                    {{"column", "Grade"}, {"base64", base64_of("id,Grade\ns1,\n")}}}};
  for (const int id : {accepted, rejected, bench}) {
    routes.push_back({"GET", attempt_path(id), Audience::owner});
    routes.push_back({"GET", attempt_path(id) + "/source", Audience::owner});
  }

  for (const auto& credential : credentials) {
    const std::string& who = credential.first;
    for (const HttpHeaders& headers : credential.second) {
      const auto ask = [&](HttpRequest request) {
        request.headers.insert(headers.begin(), headers.end());
        HttpAnswer answer = HttpConnection(server.port(), unused_address()).ask(request);
        const std::string text = lower_case(whole_text_of(answer));
        if (who != "s1" && who != "instructor") {
          CHECK_LACKS(text, "canary");
          CHECK_LACKS(text, sha256);
          CHECK_LACKS(text, "\"s1\"");
        }
        if (who != "s2" && who != "instructor") CHECK_LACKS(text, "bodo");
        CHECK_LACKS(text, lower_case(user.path("out").string()));
        return answer;
      };
      INFO(who << " with " << Json(headers));
      for (const GuardedRoute& route : routes) {
        INFO(route.method << " " << route.path);
        const HttpAnswer answer = ask(server.request("", route.method, route.path, route.body));
        INFO(answer.body);
        CHECK((answer.status == 201 ? 200 : answer.status) == status_due(route.audience, who));
        if (route.audience != Audience::anyone && answer.status == 200)
          CHECK_HAS(answer.header("cache-control"), "no-store");
      }
      for (const char* const path : {"/attempts?student=s1", "/attempts?student=s2", "/me?student=s1"})
        CHECK(ask(server.request("", "GET", path)).status < 500);
      for (const char* const target :
           {"/grades.csv", "/leaderboard.json", "/secret.seed", "/server.sqlite", "/feedback/s1.html", "/app/",
            "/results/conv_scalar/s1.json", "/app/../../CMakeLists.txt", "/app/..%2f..%2fhandout.md",
            "/api/v1/leaderboard/../class", "/api/v1/leaderboard/class", "/api/v1/labs/../../solutions",
            "/api/v1/labs/hevc_32", "/api/v1/attempts/../staff/class", "//api/v1/staff/class"}) {
        INFO(target);
        CHECK(ask({"GET", target}).status / 100 == 4);
      }
    }
  }

  INFO("a classmate's attempt cannot be told from none, nor be a rival");
  CHECK(server.get("s2", attempt_path(accepted)).body == server.get("s2", attempt_path(9999)).body);
  Json against = upload_of(right_conv("mine"), "bench");
  against["rival"] = sha256;
  const Json alone = server.finished(server.post("s2", "/attempts", against).json().at("id"));
  CHECK(alone["median_us"] > 0);
  CHECK(alone["outcome"]["rival"].is_null());

  INFO("the same text from a classmate does not bring the first sender's file name along");
  const Json copied = server.finished(server.send("s2", right_conv("canarysource")));
  CHECK_LACKS(copied.dump(), "canaryfile");

  Json as_another = upload_of(unbuildable("forged"));
  as_another["student"] = "s1";
  CHECK(server.post("s2", "/attempts", as_another).json().value("student", "s2") == "s2");
}

TEST_CASE("Tokens are given once, can be replaced, and are in no file and no log") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  CHECK(trim(server.issue_tokens()) == "student,name,email,token");
  const std::string first = server.token("s1");
  const std::string cookie = cookie_in(sign_in_with(server, first));
  server.finished(server.send("s1", unbuildable("anything")));
  check_refusal(server.get("", "/me?token=" + first), 401);
  check_refusal(server.get("", "/me?access_token=" + first), 401);
  server.get("", "/" + first);

  CHECK_HAS(server.issue_tokens({"--reset", "s1"}), "s1,Ada Example,ada@example.org,");
  const HttpRequest me = server.request("", "GET", "/me");
  server.await("the old token is refused",
               [&] { return server.ask(with_header(me, "Authorization", "Bearer " + first)).status == 401; });
  check_refusal(server.ask(with_header(me, "Cookie", cookie)), 401);
  CHECK(server.read("s1", "/attempts")["attempts"].size() == 1);
  CHECK(user.run(words("tokens out --reset nobody")).code == 2);

  server.issue_tokens({"--revoke", "s3"});
  const std::string revoked = server.token("s3");
  CHECK(server.stop(SIGTERM) == 0);
  server.start();
  check_refusal(server.get("s3", "/me"), 401);
  CHECK(server.read("s2", "/me")["name"] == "Bodo Sample");

  const std::set<std::string> secrets{first, server.token("s1"), server.token("s2"), revoked,
                                      server.token("instructor")};
  CHECK(secrets.size() == 5);
  server.stop();
  for (const std::string& secret : secrets) {
    CHECK(secret.size() >= 22);  // 128 bits in base64
    CHECK_LACKS(server.output(), secret);
    CHECK(user.shell({"grep", "-rlF", "-e", secret, "-e", cookie.substr(cookie.find('=') + 1), "out"}).code == 1);
  }
}

TEST_CASE("Wrong guesses are slowed, but not those who are signed in already or sit elsewhere") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  server.read("s1", "/me");
  int guesses = 0;
  HttpAnswer answer;
  // With every guess it claims another address, which counts only behind a proxy.
  const auto guess = [&] {
    const std::string token = "guess-" + std::to_string(++guesses);
    const HttpRequest request = guesses % 2 == 0
                                    ? server.request("", "POST", "/session", {{"token", token}})
                                    : with_header(server.request("", "GET", "/me"), "Authorization", "Bearer " + token);
    return server.ask(with_header(request, "X-Forwarded-For", unused_address()));
  };
  while ((answer = guess()).status == 401 && guesses < 100) continue;
  CHECK(guesses > 10);
  check_refusal(answer, 429);
  CHECK(leading_number(answer.header("retry-after")) >= 1);
  CHECK(server.get("s1", "/me").status == 200);
  CHECK(server.get("", "/leaderboard").status == 200);
  CHECK(HttpConnection(server.port(), unused_address()).ask(server.request("s2", "GET", "/me")).status == 200);
  server.await("the pause is over", [&] { return server.get("s3", "/me").status == 200; });
}

TEST_CASE("Another site can neither use a student's cookie nor frame, script or read the pages") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  const HttpAnswer signed_in = sign_in_with(server, server.token("s1"));
  CHECK(signed_in.json()["name"] == "Ada Example");
  CHECK_HAS(signed_in.header("set-cookie"), "HttpOnly");
  CHECK_HAS(signed_in.header("set-cookie"), "SameSite=Strict");
  CHECK_LACKS(whole_text_of(signed_in), server.token("s1"));
  const std::string cookie = cookie_in(signed_in);
  const std::string staff_cookie = cookie_in(sign_in_with(server, server.token("instructor")));

  const auto forged = [&](HttpRequest request, const std::string& sent_cookie) {
    request.headers = {{"Cookie", sent_cookie}, {"Content-Type", "text/plain"}, {"Origin", "https://example.org"}};
    return server.ask(request);
  };
  check_refusal(forged(server.request("", "POST", "/attempts", upload_of(unbuildable("forged"))), cookie), 403);
  check_refusal(forged(server.request("", "POST", "/session", {{"token", server.token("s2")}}), cookie), 403);
  check_refusal(forged(server.request("", "DELETE", "/session"), cookie), 403);
  for (const char* const path : {"/staff/regrade", "/staff/final", "/staff/gradebook"}) {
    check_refusal(forged(server.request("", "POST", path, {{"lab", "conv_scalar"}}), staff_cookie), 403);
    CHECK(forged(server.request("", "GET", path + std::string("?lab=conv_scalar")), staff_cookie).status / 100 == 4);
  }
  CHECK(server.read("instructor", "/attempts")["attempts"].empty());
  CHECK_LACKS(whole_text_of(forged(server.request("", "OPTIONS", "/attempts"), cookie)), "access-control-allow");
  CHECK_LACKS(whole_text_of(forged(server.request("", "GET", "/me"), cookie)), "access-control-allow");

  for (const char* const target : {"/", "/api/v1/course", "/api/v1/me", "/<script>"}) {
    INFO(target);
    const HttpAnswer answer = server.ask({"GET", target});
    for (const char* const rule : {"default-src 'none'", "script-src 'self';", "frame-ancestors 'none'"})
      CHECK_HAS(answer.header("content-security-policy"), rule);
    CHECK(answer.header("x-content-type-options") == "nosniff");
    CHECK_HAS(answer.header("content-type"), target == std::string("/") ? "text/html" : "application/json");
  }

  INFO("another site's name may be made to resolve to loopback");
  for (const char* const host : {"example.org", "localhost.example.org", "127.0.0.1.example.org:80"})
    CHECK(server.ask({"GET", "/api/v1/course", {{"Host", host}}}).status / 100 == 4);
  for (const char* const host : {"localhost:8080", "127.0.0.1", "[::1]:8080"})
    CHECK(server.ask({"GET", "/api/v1/course", {{"Host", host}}}).status == 200);

  const HttpRequest me = with_header(server.request("", "GET", "/me"), "Cookie", "theme=dark; " + cookie + "; a=b");
  CHECK(server.ask(me).status == 200);
  CHECK(server.ask(with_header(server.request("", "DELETE", "/session"), "Cookie", cookie)).status == 200);
  check_refusal(server.ask(me), 401);
}

TEST_CASE("Behind a proxy the cookie is Secure, and guesses count against the address that the proxy adds") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.options = {"--behind-proxy"}});
  CHECK_HAS(sign_in_with(server, server.token("s1")).header("set-cookie"), "Secure");
  CHECK(server.ask({"GET", "/api/v1/course", {{"Host", "labs.example.org"}}}).status == 200);
  const auto from = [&](const std::string& addresses, const std::string& token) {
    return server.ask({"GET", "/api/v1/me", {{"X-Forwarded-For", addresses}, {"Authorization", "Bearer " + token}}});
  };
  int status = 401;
  for (int guess = 0; guess < 100 && status == 401; ++guess)
    status = from(unused_address() + ", 127.2.0.1", "guess-" + std::to_string(guess)).status;
  CHECK(status == 429);
  CHECK(from("127.2.0.2", server.token("s2")).status == 200);
}

TEST_CASE("The server does not start in the open without a certificate, or without the sandbox") {
  SKIP_IF_ANY(lack_of_sandbox());
  User user;
  user.write("course.toml", served_course);
  user.write("roster.csv", served_roster);
  // With a network of its own, a server that does start is open to nobody.
  const auto serve = [&](const std::string& options, const std::string& more_wrapping = "") {
    return user.run(words("serve out --course course.toml --roster roster.csv " + options),
                    words("timeout 60 unshare --map-root-user --net " + more_wrapping));
  };
  for (const char* const address : {"0.0.0.0:0", "[::]:0"}) {
    const Outcome refused = serve(std::string("--listen ") + address);
    CHECK(refused.code == 2);
    CHECK_HAS(refused.err, "--behind-proxy");
    CHECK_HAS(refused.err, "--certificate");
  }
  user.write("junk.pem", "no certificate");
  for (const char* const options :
       {"--listen 0.0.0.0:0 --certificate junk.pem --key junk.pem", "--listen 0.0.0.0:0 --certificate junk.pem",
        "--listen 127.0.0.1:65536", "--listen 127.0.0.1:http", "--no-sandbox"}) {
    INFO(options);
    const Outcome refused = serve(options);
    CHECK(refused.code == 2);
    CHECK_LACKS(refused.out, "Serving on");
  }

  user.write("bin/bwrap", "");
  std::filesystem::remove(user.path("bin/bwrap"));
  create_symlink(find_program("false").value(), user.path("bin/bwrap"));
  user.environment["PATH"] = user.path("bin").string() + ":" + std::getenv("PATH");
  const Outcome unconfined = serve("--listen 127.0.0.1:0");
  CHECK(unconfined.code != 0);
  CHECK_LACKS(unconfined.out, "Serving on");
  CHECK_HAS(unconfined.err, "sandbox");
  CHECK_LACKS(unconfined.err, "--no-sandbox");
}

TEST_CASE("A student's file cannot read the server's folder") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  user.write("out/canary.h", "#error canarytext\n");
  const int attempt = server.send("s1", "#include \"" + user.path("out/canary.h").string() + "\"\n");
  const Json result = server.finished(attempt)["outcome"]["result"];
  CHECK(result["sandbox"] == true);
  CHECK(result["verdict"] != "accepted");
  CHECK_LACKS(result.dump(), "canarytext");
  const int climbing = server.send("s1", "#include \"../../canary.h\"\n#include \"../../../canary.h\"\n");
  CHECK_LACKS(server.finished(climbing).dump() + server.get("s1", attempt_path(climbing) + "/source").body,
              "canarytext");
}
