// login, submit and --remote.
#include <fcntl.h>
#include <poll.h>

#include <atomic>
#include <cmath>

#include "common/input_error.h"
#include "grader/config/installation.h"
#include "grader/student/outcome.h"
#include "grader/student/remote/address.h"
#include "tests/support/catch.h"
#include "tests/support/relay.h"
#include "tests/support/samples.h"
#include "tests/support/served.h"

using namespace warplab;

namespace {

std::string lack_of_client() { return lack_of_programs("curl") + lack_of_cpu_for("conv_scalar"); }

// A student at their own machine.
struct Laptop : User {
  Laptop() {
    environment = {{"XDG_CONFIG_HOME", path("config")}, {"WARPLAB_SERVER", ""}, {"WARPLAB_TOKEN", ""}};
    write("mine.cpp", scalar_conv());
  }

  Outcome log_in(const std::string& arguments, const std::string& typed) {
    write("typed", typed);
    environment["WARPLAB_TEST_INPUT"] = path("typed");
    return command("login " + arguments);
  }
  void use(const std::string& url, const std::string& token) {
    environment["WARPLAB_SERVER"] = url;
    environment["WARPLAB_TOKEN"] = token;
  }
  Outcome command(const std::string& line) const { return run(words(line)); }

  // Returns once the command has printed `awaited`.
  std::unique_ptr<Process> start(const std::string& line, const std::string& awaited) const {
    std::vector<std::string> arguments = words(line);
    arguments.insert(arguments.begin(), installation().programs / "warplab");
    auto process = std::make_unique<Process>(Command{arguments, path(), environment});
    await_text(*process, awaited);
    return process;
  }
  static void await_text(Process& process, const std::string& awaited) {
    const Deadline deadline = in_seconds(300);
    while (!contains(process.output(), awaited) && !process.wait_for_exit(in_seconds(0.05)) &&
           Clock::now() < deadline) {
    }
    CHECK_HAS(process.output(), awaited);
  }

  Json journal() const { return Json::parse(read(".warplab/conv_scalar/mine.cpp/journal.json")); }
};

void check_command_fails(const Outcome& outcome, int code, const std::string& part) {
  CHECK_HAS(outcome.err, part);
  CHECK(outcome.code == code);
  CHECK(outcome.out.empty());
}

HttpAnswer json_answer(const Json& body, int status = 200) { return {status, {}, body.dump()}; }

// Lets anyone in, and answers a file with `to_file`.
Relay::Handler scripted_server(const HttpAnswer& to_file) {
  return [to_file](const std::string& request) {
    if (request.starts_with("POST ")) return to_file;
    return json_answer({{"title", "A class"},
                        {"labs", Json::array()},
                        {"role", "student"},
                        {"student", "s1"},
                        {"name", "Ada Example"}});
  };
}

}  // namespace

TEST_CASE("A server's address is read as people write it, and plain http stays on loopback") {
  for (const char* const typed : {"https://gpu.example.edu", "gpu.example.edu", " HTTPS://GPU.example.edu/ \r",
                                  "https://gpu.example.edu:443/api/v1", "gpu.example.edu/#/labs/conv"})
    CHECK(ServerAddress::from(typed).url == "https://gpu.example.edu");
  CHECK(ServerAddress::from("gpu:8443").url == "https://gpu:8443");
  CHECK(ServerAddress::from("localhost:8080/").url == "http://localhost:8080");
  CHECK(ServerAddress::from("http://[::1]:8080").url == "http://[::1]:8080");
  for (const char* const typed :
       {"", "http://gpu.example.edu", "http://127.0.0.1.example.edu", "http://localhost@gpu.example.edu",
        "ftp://gpu.example.edu", "file:///x", "gpu.example.edu:0", "gpu.example.edu:65536",
        "gpu.example.edu:", "gpu example.edu", "https://{a,b}.example.edu", "Abc123-aToken_"}) {
    INFO(typed);
    CHECK_THROWS_AS(ServerAddress::from(typed), InputError);
  }
}

TEST_CASE("An outcome keeps the time of a file that is too slow, a lack of a ratio, and a sweep's faults") {
  TaskOutcome sent{.result = {}, .too_slow = Result{}};
  sent.too_slow->timing = Timing{.us = {5, 4, 6}, .ratio = {NAN, NAN, NAN}, .unit = "GB/s", .percent_of_ceiling = {}};
  const SweepPoint refused{"2048", Finding{Kind::launch_failed, "too many threads"}};
  const SweepPoint sampled{"32", {}, Estimate{2, 1, 3}, SweepPoint::Compared::a_sample};
  sent.sweep = Sweep{"vector_add", {}, "a CPU", {{"n = 100", {refused, sampled}}}};
  const TaskOutcome got = outcome_from(JsonValue::parse(compact_text(json_of(sent))));
  CHECK(!got.result.timing);
  CHECK(got.timing().value().us.median == 5);
  CHECK(std::isnan(got.timing().value().ratio.median));
  const std::vector<SweepPoint>& points = got.sweep.value().sizes.at(0).points;
  CHECK(points.at(0).fault.value().kind == Kind::launch_failed);
  CHECK(points.at(1).us.value().high == 3);
  CHECK(points.at(1).compared == SweepPoint::Compared::a_sample);
}

TEST_CASE("login takes a pasted token, keeps it private, and sends it to no other server") {
  SKIP_IF_ANY(lack_of_sandbox() + lack_of_client());
  const User instructor;
  Served served(instructor);
  const std::string token = served.token("s1");
  Laptop ada;
  check_command_fails(ada.command("submit conv_scalar mine.cpp"), 2, "warplab login URL");
  check_command_fails(ada.log_in("", token), 2, "warplab login URL");
  check_command_fails(ada.log_in(served.url(), "\n"), 2, "no token");
  check_command_fails(ada.log_in(served.url(), token + "x"), 2, "does not know this token");
  check_command_fails(ada.log_in(served.url(), served.token("instructor")), 2, "instructor's token");
  for (const std::string& slip : {token, served.url() + " " + token, served.url() + " --token=" + token}) {
    const Outcome refused = ada.log_in(slip, "");
    CHECK(refused.code == 2);
    CHECK(!contains(refused.err, token));
  }
  CHECK(!exists(ada.path("config")));

  const Outcome done = ada.log_in("127.0.0.1:" + std::to_string(served.port()) + "/app/", "\uFEFF  " + token + " \r\n");
  CHECK_HAS(done.out, "as Ada Example");
  CHECK(!contains(done.out + done.err, token));
  CHECK(static_cast<int>(status(ada.path("config/warplab/logins.json")).permissions()) == 0600);
  CHECK(ada.read("config/warplab/.gitignore") == "*\n");

  const Relay other(scripted_server({}));
  ada.write("other.toml", "[server]\nurl = '" + other.url() + "'");
  check_command_fails(ada.command("submit conv_scalar mine.cpp --course other.toml"), 2, "not logged in");
  ada.use(other.url(), "");
  check_command_fails(ada.command("submit conv_scalar mine.cpp"), 2, "not logged in");
  ada.use("", token);
  check_command_fails(ada.command("submit conv_scalar mine.cpp --course other.toml"), 2, "without WARPLAB_SERVER");
  CHECK(other.heard().empty());

  ada.use("", "");
  served.issue_tokens({"--revoke", "s1"});
  check_command_fails(ada.command("submit conv_scalar mine.cpp"), 2, "revoked");
}

TEST_CASE("login does not show a token that is typed at a terminal") {
  SKIP_IF_ANY(lack_of_client());
  const Relay server(scripted_server({}));
  const Descriptor keyboard(checked(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), "open a terminal"));
  REQUIRE(unlockpt(keyboard.get()) == 0);
  Laptop ada;
  ada.environment["WARPLAB_TEST_INPUT"] = ptsname(keyboard.get());
  const Descriptor terminal(open(ptsname(keyboard.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
  Process login({{installation().root / "tests/support/redirect.sh", "out", installation().programs / "warplab",
                  "login", server.url()},
                 ada.path(),
                 ada.environment});
  Laptop::await_text(login, "Your token for");
  REQUIRE(write(keyboard.get(), "secret\n", 7) == 7);
  CHECK(login.wait_for_exit(in_seconds(300)) == 0);
  CHECK_HAS(server.heard(), "Bearer secret\r\n");
  REQUIRE(write(keyboard.get(), "after", 5) == 5);
  std::string screen;
  for (char shown = 0; !screen.ends_with("after");) {
    pollfd watched{keyboard.get(), POLLIN, 0};
    REQUIRE(poll(&watched, 1, 60'000) == 1);
    REQUIRE(read(keyboard.get(), &shown, 1) == 1);
    screen += shown;
  }
  CHECK(screen == "\r\nafter");
}

TEST_CASE("What is no course server gets no token, and no redirect, proxy or .curlrc leads one astray") {
  SKIP_IF_ANY(lack_of_client());
  Laptop ada;
  const Relay page([](const std::string& /*request*/) {
    return HttpAnswer{200, {}, "<html>Sign in to the wifi</html>"};
  });
  check_command_fails(ada.log_in(page.url(), "secret"), 2, "does not answer as a course server");
  CHECK(!contains(page.heard(), "secret"));

  const Relay elsewhere(scripted_server({}));
  const Relay moved([&](const std::string& /*request*/) {
    return HttpAnswer{307, {{"location", elsewhere.url()}}, ""};
  });
  ada.write(".curlrc", "location-trusted\n");
  ada.environment.merge(std::map<std::string, std::string>{
      {"CURL_HOME", ada.path()}, {"http_proxy", elsewhere.url()}, {"no_proxy", ""}, {"NO_PROXY", ""}});
  ada.use(moved.url(), "secret");
  check_command_fails(ada.command("submit conv_scalar mine.cpp"), 2, "redirects");
  CHECK(elsewhere.heard().empty());

  const Relay mute([](const std::string& /*request*/) { return HttpAnswer{}; });
  check_command_fails(ada.log_in(mute.url(), "secret"), 3, "no answer from " + mute.url());
}

TEST_CASE("A server's words cannot drive the terminal, show the token, or name a file") {
  SKIP_IF_ANY(lack_of_client());
  const std::string escapes = "\033]0;title\a\u009b2J";
  const auto submit_to = [](Laptop& laptop, const HttpAnswer& answer, const std::string& options = "") {
    const Relay server(scripted_server(answer));
    laptop.use(server.url(), "secret");
    Outcome outcome = laptop.command("submit conv_scalar mine.cpp " + options);
    for (const char* const part : {"\033", "\a", "\u009b", "secret"}) CHECK(!contains(outcome.out + outcome.err, part));
    return outcome;
  };
  Laptop ada;
  check_command_fails(submit_to(ada, json_answer({{"error", escapes + " secret is bad"}}, 400)), 2, "is bad");
  check_command_fails(submit_to(ada, json_answer({{"id", "twelve"}}, 201)), 3, "cannot be read");
  check_command_fails(
      submit_to(ada, {201, {}, "{\"id\":" + std::string(100'000, '[') + std::string(100'000, ']') + "}"}), 3,
      "cannot be read");

  const Json finding{{"kind", "wrong_value"},
                     {"message", escapes},
                     {"hint", escapes},
                     {"severity", "error"},
                     {"places", Json::array()}};
  const Json result{
      {"lab", "config/planted"}, {"file", escapes}, {"verdict", "wrong_answer"}, {"findings", Json::array({finding})}};
  const Json outcome{{"result", result}, {"picture", {{"base64", base64_of("pixels")}, {"caption", escapes}}}};
  const HttpAnswer done = json_answer({{"id", 1}, {"received", escapes}, {"state", "done"}, {"outcome", outcome}}, 201);
  create_directory(ada.path("config"));
  CHECK(submit_to(ada, done).code == 1);
  CHECK(submit_to(ada, done, "--json").json()["file"] == escapes);
  CHECK(ada.read("conv_scalar-wrong.png") == "pixels");
  CHECK(is_empty(ada.path("config")));
}

TEST_CASE("A remote bench or sweep shows and leaves what a local one does") {
  SKIP_IF_ANY(lack_of_sandbox() + lack_of_client());
  const User instructor;
  Served served(instructor);
  Laptop ada;
  ada.write("course.toml", served_course);
  ada.use(served.url(), served.token("s1"));
  const std::string bench = "bench conv_scalar mine.cpp --course course.toml";

  ada.write("parts/broken.h", "inline int broken() { return 1 + undeclared; }\n");
  ada.write("mine.cpp", scalar_conv("", "#include \"parts/broken.h\""));
  const Outcome here = ada.command(bench);
  const Outcome there = ada.command(bench + " --remote");
  CHECK_HAS(there.out, "parts/broken.h:1: compile_error");
  CHECK(there.out == here.out);
  CHECK(there.code == 1);
  CHECK_HAS(there.err, "It is not handed in.");

  ada.write("mine.cpp", scalar_conv("return;"));
  CHECK_HAS(ada.command(bench + " --remote").out, "conv_scalar-wrong.png shows");
  CHECK(ada.read("conv_scalar-wrong.png").starts_with("\x89PNG"));

  ada.write("mine.cpp", scalar_conv());
  const Json local = ada.command(bench + " --json").json();
  const auto fields = [](const Json& document) {
    std::vector<std::string> names;
    for (const Json& part : {document, document["timing"], document["reference"]}) {
      for (const auto& field : part.items()) names.push_back(field.key());
    }
    return names;
  };
  // The best version was timed only here, so the server does not have it.
  ada.write("mine.cpp", scalar_conv("", "// second"));
  CHECK_HAS(ada.command(bench + " --remote").out, "could not time your best version");
  CHECK(ada.journal()["best_sha256"] == local["sha256"]);
  CHECK(served.read("s1", "/attempts")["attempts"].size() == 3);
  ada.command(bench + " --best");
  const Json remote = ada.command(bench + " --remote --json").json();
  CHECK(fields(remote) == fields(local));
  CHECK(remote["sha256"] == local["sha256"]);
  ada.write("mine.cpp", scalar_conv("", "// third"));
  CHECK_HAS(ada.command(bench + " --remote").out, "your best, timed beside it");
  CHECK(ada.journal()["versions"].size() == 4);

  const Outcome swept = ada.command("sweep conv_scalar mine.cpp --sizes 16,32 --out figures --remote");
  CHECK(swept.code == 0);
  CHECK_HAS(swept.out, "plain loops on one CPU core");
  CHECK(split(ada.read("figures/conv_scalar-sweep.csv"), '\n').size() == 3);
  CHECK_HAS(ada.read("figures/conv_scalar-sweep.svg"), "<svg");
}

TEST_CASE("A hand-in is one attempt, though answers are lost, the server restarts and the command is ended") {
  SKIP_IF_ANY(lack_of_sandbox() + lack_of_client());
  const User instructor;
  Served served(instructor);
  std::atomic<int> posts{0};
  std::atomic<bool> queued{true};
  const Relay proxy([&, port = served.port()](const std::string& request) {
    HttpAnswer answer = passed_on(port, request);
    if (answer.status == 0) return HttpAnswer{502, {}, "<html>Bad gateway</html>"};
    if (request.starts_with("POST ") && ++posts <= 2) return HttpAnswer{};
    Json body = answer.json();
    if (queued && body.contains("state")) body.update({{"state", "waiting"}, {"place", 2}});
    return json_answer(body, answer.status);
  });
  Laptop ada;
  ada.use(proxy.url(), served.token("s1"));
  const std::string submit = "submit conv_scalar mine.cpp";
  const auto attempts = [&] { return served.read("s1", "/attempts")["attempts"].size(); };

  std::unique_ptr<Process> client = ada.start(submit, "number 2 in the queue");
  CHECK(posts == 3);
  client->signal(SIGINT);
  Laptop::await_text(*client, "Run the same command again");
  ada.start(submit, "It is handed in, on time.")->signal(SIGKILL);
  client = ada.start(submit, "number 2 in the queue");
  served.stop();
  Laptop::await_text(*client, "trying again");
  served.start();
  queued = false;
  CHECK(client->wait_for_exit(in_seconds(600)) == 0);
  CHECK_HAS(client->output(), "conv_scalar: accepted");
  CHECK(attempts() == 1);

  // Once its result has come, or another file was handed in after it, the same file is a new attempt.
  queued = true;
  ada.start(submit, "It is handed in")->signal(SIGKILL);
  CHECK(attempts() == 2);
  served.send("s1", "another file");
  queued = false;
  CHECK(ada.command(submit + " --json").json()["verdict"] == "accepted");
  CHECK(attempts() == 4);
}

TEST_CASE("The receipt says that a hand-in is late, and a used-up quota says how long to wait") {
  SKIP_IF_ANY(lack_of_sandbox() + lack_of_client());
  const User instructor;
  Served served(instructor,
                {.course = served_course + "deadline = 2001-03-04T23:59:00Z\n[server]\nhand_ins_per_hour = 1\n"});
  Laptop ada;
  ada.use(served.url(), served.token("s1"));
  ada.write("mine.cpp", "no C++");
  const Outcome late = ada.command("submit conv_scalar mine.cpp");
  CHECK_HAS(late.err, "It is handed in, LATE.");
  CHECK(late.code == 1);
  ada.write("mine.cpp", "still no C++");
  check_command_fails(ada.command("submit conv_scalar mine.cpp"), 3, " minutes");
  check_command_fails(ada.command("submit conv_sse2"), 2, "conv_sse2");
}

TEST_CASE("A server's certificate is checked, against the class's own if login is given that") {
  SKIP_IF_ANY(lack_of_sandbox() + lack_of_client() + lack_of_programs("openssl"));
  const User instructor;
  Served served(instructor);
  served.stop(SIGTERM);
  REQUIRE(instructor
              .shell(words("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
                           "-subj /CN=class -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out class.pem"))
              .code == 0);
  std::vector<std::string> line = words("serve out --listen 127.0.0.1:0 --certificate class.pem --key key.pem");
  line.insert(line.begin(), installation().programs / "warplab");
  Process server({line, instructor.path()});
  const std::string port = std::to_string(port_of_server(server));
  const std::string url = "https://127.0.0.1:" + port;
  Laptop ada;
  ada.write("class.pem", instructor.read("class.pem"));
  ada.write(".curlrc", "insecure\n");
  ada.environment["CURL_HOME"] = ada.path();
  check_command_fails(ada.log_in(url, served.token("s1")), 2, "is not trusted");
  check_command_fails(ada.log_in("https://localhost:" + port + " --ca class.pem", served.token("s1")), 2,
                      "is not trusted");
  check_command_fails(ada.log_in(url + " --ca mine.cpp", served.token("s1")), 2, "holds no certificate");
  CHECK(ada.log_in(url + " --ca class.pem", served.token("s1")).code == 0);
  remove(ada.path("class.pem"));
  ada.write("mine.cpp", "no C++");
  CHECK(ada.command("submit conv_scalar mine.cpp --json").json()["verdict"] == "compile_error");
}

TEST_CASE("Without a GPU, bench names --remote if the course has a server, and sends nothing") {
  SKIP_IF_ANY(lack_of_nvcc().empty() ? "" : lack_of_clang());
  const Relay server(scripted_server({}));
  Laptop ada;
  ada.write("mine.cu", cuda_sum());
  ada.write("course.toml", "[labs.vector_add]\nsize = { n = 1000 }\n[server]\nurl = '" + server.url() + "'");
  CHECK_HAS(ada.command("bench vector_add mine.cu --device emulated --course course.toml").out,
            "warplab bench vector_add mine.cu --remote");
  CHECK(server.heard().empty());
}
