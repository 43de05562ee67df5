// A lab from its first hand-in to the filled gradebook.
#include <filesystem>

#include "grader/compile/steps.h"
#include "grader/config/installation.h"
#include "tests/server/classroom.h"

using namespace warplab;

namespace {

const std::string blank_gradebook = "id,name,Grade\ns1,Ada Example,\ns2,Bodo Sample,\ns3,Cleo Madeup,\n";

// The marks of s1, s2 and s3, with "-" for none.
std::string marks_in(const std::string& gradebook) {
  std::vector<std::string> marks;
  for (const char* const row : {"Example,", "Sample,", "Madeup,"}) {
    const std::string_view mark = between(gradebook, row, "\n");
    marks.emplace_back(mark.empty() ? "-" : mark);
  }
  return join(marks, " ");
}

std::string marks_by_api(Served& server) {
  const HttpAnswer answer =
      server.post("instructor", "/staff/gradebook", {{"column", "Grade"}, {"base64", base64_of(blank_gradebook)}});
  INFO(answer.body);
  REQUIRE(answer.status == 200);
  return marks_in(bytes_of_base64(answer.json()["base64"]));
}

std::string marks_by_export(const User& user) {
  user.write("book.csv", blank_gradebook);
  std::filesystem::remove(user.path("filled.csv"));
  const Outcome outcome = user.run(words("export out --gradebook book.csv --column Grade --out filled.csv"));
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  return marks_in(user.read("filled.csv"));
}

Json board_name_of(Served& server, const std::string& student) {
  return server.read(student, "/me")["labs"]["conv_scalar"]["board_name"];
}

// The student's entry on the board, or null.
Json board_entry_of(Served& server, const std::string& student) {
  const Json name = board_name_of(server, student);
  const Json board = board_of(server);
  for (const Json& entry : board["entries"]) {
    if (entry["name"] == name) return entry;
  }
  return nullptr;
}

// It does the whole work 40 times, which no noise can hide.
std::string sluggish_conv() { return scalar_conv("for (volatile int again = 0; again < 40; again = again + 1)"); }

struct ContestFiles {
  std::string wrong;
  std::string slow;
  std::string fast;  // several times so
};

// As it goes in a class: the students have only their copy of the kit, and no GPU.
void hold_contest(const std::string& lab, const std::string& rules, const ContestFiles& files) {
  const User user;
  const std::string score = "[score]\nplace_bonus = [5, 4]\nreference_bonus = 0\ncpu_margin_percent = 100\n";
  Served server(user, {.course = rules + deadline_in(600) + score});
  change_course(user, server, rules + deadline_in(600) + score + "[server]\nurl = '" + server.url() + "'\n");
  REQUIRE(user.run(words("kit --out copy --course course.toml")).code == 0);
  const std::string file = "mine" + lab_named(lab).starter.extension().string();
  const auto start_for = [&](const std::string& student, const std::string& line) {
    return std::make_unique<Process>(Command{
        Words{installation().root / "tests/support/redirect.sh", "said", user.path("copy/warplab")} + words(line),
        user.path(student),
        {{"XDG_CONFIG_HOME", user.path(student)},
         {"WARPLAB_TEST_INPUT", "token"},
         {"WARPLAB_BUILD_DIR", user.path("copy/build")},
         {"WARPLAB_SERVER", ""},
         {"WARPLAB_TOKEN", ""},
         {"CUDA_VISIBLE_DEVICES", "-1"}}});
  };
  const auto said_to = [&](const std::string& student, const std::unique_ptr<Process>& command) {
    const bool ended = command->wait_for_exit(in_seconds(600)).has_value();
    INFO(command->output());
    REQUIRE((ended && !user.read(student + "/said").empty()));
    return user.read(student + "/said");
  };
  const auto send = [&](const std::string& student, const std::string& text, const std::string& command) {
    user.write(student + "/" + file, text);
    return start_for(student, command + " " + lab + " " + file + " --json");
  };
  const auto result_of = [&](const std::string& student, const std::unique_ptr<Process>& command) {
    return Json::parse(said_to(student, command));
  };

  for (const std::string& student : words("s1 s2")) {
    user.write(student + "/token", server.token(student));
    CHECK_HAS(said_to(student, start_for(student, "login")), student == "s1" ? "Ada Example" : "Bodo Sample");
  }
  CHECK(!result_of("s1", send("s1", files.wrong, "submit"))["findings"].empty());
  CHECK(result_of("s1", send("s1", files.fast, "bench --remote"))["timing"]["median_us"] > 0);

  const std::unique_ptr<Process> slow = send("s1", files.slow, "submit");
  const std::unique_ptr<Process> fast = send("s2", files.fast, "submit");
  server.await("both have come, and one runs", [&] {
    return server.read("instructor", "/attempts")["attempts"].size() == 4 && !descendants_running("work").empty();
  });
  server.stop(SIGKILL);
  server.start();
  CHECK(result_of("s1", slow)["verdict"] == "accepted");
  CHECK(result_of("s2", fast)["verdict"] == "accepted");
  CHECK(server.read("instructor", "/attempts")["attempts"].size() == 4);

  change_course(user, server, rules + deadline_in(0) + score);
  await_final(server, lab);
  CHECK(marks_by_api(server) == "104 105 0");
}

}  // namespace

TEST_CASE("A contest goes from the students' copy to the gradebook, through a kill", "[slow]") {
  SKIP_IF_ANY(lack_of_sandbox() + lack_of_programs("curl") + lack_of_cpu_for("conv_scalar"));
  hold_contest("conv_scalar", served_course, {wrong_conv(), sluggish_conv(), right_conv("fast")});
}

TEST_CASE("A contest goes from the students' copy to the gradebook, through a kill, on a GPU", "[slow]") {
  SKIP_IF_ANY(lack_of_gpu());
  SKIP_IF_ANY(lack_of_sandbox() + lack_of_programs("curl"));
  const auto solution = [](const std::string& name) { return kit_file("solutions/matmul_naive/" + name + ".cu"); };
  hold_contest("matmul_naive", "assigned = ['matmul_naive']\n[labs.matmul_naive]\n",
               {solution("mistakes/row_and_column_swapped"), solution("uncoalesced"), solution("coalesced")});
}

TEST_CASE("Ranks are provisional until the best files are timed again, which gives the bonuses") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  const std::string score = "[score]\nplace_bonus = [5, 4]\nreference_bonus = 0\ncpu_margin_percent = 100\n";
  Served server(user, {.course = served_course + deadline_in(600) + score});
  CHECK(board_of(server)["entries"].empty());
  const std::string empty_tag = server.get("", "/leaderboard").header("etag");
  const int slow = server.send("s1", sluggish_conv());
  const int fast = server.send("s1", right_conv("fast"));
  const int broken = server.send("s1", wrong_conv());
  const int second = server.send("s2", sluggish_conv());
  const int bench = server.send("s2", right_conv("only a bench"), "bench");
  for (const int id : {slow, fast, second, bench}) CHECK(server.finished(id)["median_us"] > 0);
  CHECK(server.finished(broken)["verdict"] == "wrong_answer");

  CHECK(mark_for(server, "s1", fast)["bonus_pending"] == true);
  CHECK(mark_for(server, "s2", second)["score"] == 100);
  CHECK(server.read("s1", "/me")["labs"]["conv_scalar"]["counts"] == fast);
  CHECK(board_of(server)["state"] == "live");
  CHECK(board_entry_of(server, "s1")["rank"] == 1);
  CHECK(board_entry_of(server, "s2")["rank"] == 2);
  const HttpAnswer live = server.get("", "/leaderboard");
  CHECK(live.header("etag") != empty_tag);
  server.await("the folder has the same", [&] {
    return exists(user.path("out/public/leaderboard.json")) &&
           user.read("out/public/leaderboard.json") == server.get("", "/leaderboard").body;
  });
  for (const char* const personal : {"Ada", "Bodo", "\"s1\"", "example.org"}) CHECK_LACKS(live.body, personal);
  CHECK(marks_by_api(server) == "100 100 -");

  INFO("the same text again is not a new roll of the dice");
  CHECK(server.finished(server.send("s1", right_conv("fast")))["median_us"] == server.finished(fast)["median_us"]);

  const Json pseudonym = board_name_of(server, "s1");
  check_refusal(server.post("instructor", "/staff/final", {{"lab", "conv_scalar"}}), 400);
  change_course(user, server, served_course + score);
  CHECK(server.post("instructor", "/staff/final", {{"lab", "conv_scalar"}}).status == 200);
  await_final(server);
  CHECK(board_name_of(server, "s1") == pseudonym);
  CHECK(mark_of(server, "s1")["bonus_pending"] == false);
  CHECK(marks_by_api(server) == "105 104 0");
  CHECK(marks_by_export(user) == "105 104 0");
  const Json timing = Json::parse(user.read("out/results/conv_scalar/s1.json"))["timing"];
  CHECK(board_entry_of(server, "s1")["median_us"] == timing["median_us"]);

  INFO("nor is it after the final timing");
  server.finished(server.send("s1", right_conv("fast")));
  mark_for(server, "s3", server.send("s3", unbuildable("later")));
  CHECK(board_entry_of(server, "s1")["median_us"] == timing["median_us"]);
  CHECK(marks_by_export(user) == "105 104 0");

  const HttpAnswer settled = server.get("", "/leaderboard/conv_scalar");
  CHECK(server.ask({"GET", "/api/v1/leaderboard/conv_scalar", {{"If-None-Match", settled.header("etag")}}}).status ==
        304);
  server.stop();
  server.start();
  CHECK(board_of(server) == settled.json());
}

TEST_CASE("An attempt that waits past the deadline is on time, and is in the final timing", "[slow]") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  const std::string score = all_tie + "late_penalty_per_day = 10\n";
  Served server(user, {.course = served_course + deadline_in(600) + score,
                       .roster = served_roster + "filler,Finn Filler,finn@example.org\n"});
  server.finished(server.send("s1", sluggish_conv()));
  HeldWorkers workers(server, "filler");
  const int in_time = server.send("s1", right_conv("in time"));
  const std::time_t sent = std::time(nullptr);
  change_course(user, server, served_course + deadline_in(0, sent) + score);
  server.await("the deadline's minute has ended", [&] { return std::time(nullptr) / 60 > sent / 60; });
  const int late = server.send("s2", right_conv("late"));
  CHECK(server.read("s1", attempt_path(in_time))["state"] == "waiting");
  server.await("who has handed in nothing has a 0", [&] { return mark_of(server, "s3")["score"] == 0; });
  CHECK(marks_by_export(user) == "100 - 0");  // s1 has the points of the earlier file meanwhile
  CHECK(board_of(server)["state"] != "final");

  workers.release();
  CHECK(server.finished(in_time)["late"] == false);
  CHECK(server.finished(late)["late"] == true);
  server.await("both have their bonuses",
               [&] { return mark_of(server, "s1")["score"] == 108 && mark_of(server, "s2")["score"] == 98; });
  await_final(server);
  CHECK(marks_by_export(user) == "108 98 0");
  CHECK(board_entry_of(server, "s2")["late"] == true);

  INFO("a file that was outdone keeps its first time if it comes again, and so needs no final timing");
  const Json ranked = board_of(server);
  server.finished(server.send("s1", sluggish_conv()));
  mark_for(server, "s3", server.send("s3", unbuildable("later")));
  server.await("all is at rest", [&] { return server.read("instructor", "/staff/status")["final_timing"].is_null(); });
  CHECK(board_of(server) == ranked);
  CHECK_LACKS(user.read("out/live/notice.json"), "conv_scalar");
}

TEST_CASE("After the deadline a hand-in is late unless its student has an extension, and is ranked without asking") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  const std::string course = served_course + deadline_in(-90) + all_tie + "late_penalty_per_day = 10\n";
  Served server(user, {.course = course + "[[extensions]]\nstudent = \"ada@example.org\"\n" + deadline_in(90)});
  CHECK(server.read("s1", "/me")["labs"]["conv_scalar"]["deadline"] >
        server.read("", "/course")["labs"][0]["deadline"]);
  CHECK(server.finished(server.send("s1", right_conv("extended")))["late"] == false);
  CHECK(server.finished(server.send("s2", right_conv("late")))["late"] == true);
  server.await("the late file has its mark", [&] { return mark_of(server, "s2")["days_late"] == 1; });
  CHECK(mark_of(server, "s1")["days_late"] == 0);

  change_course(user, server, course);
  server.await("both are late", [&] { return mark_of(server, "s1")["score"] == 98; });
  await_final(server);
  CHECK(marks_by_export(user) == "98 98 0");
}

TEST_CASE("A frozen leaderboard shows nothing that was handed in since, by any route") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.course = served_course + deadline_in(30) + "[server]\nfreeze_minutes = 60\n"});
  const int hidden = server.send("s1", right_conv("hidden"));
  CHECK(server.finished(hidden)["median_us"] > 0);
  CHECK(mark_for(server, "s1", hidden)["rank"] == 1);
  const Json frozen = board_of(server);
  CHECK(frozen["state"] == "frozen");
  CHECK(frozen["frozen_at"].is_string());
  CHECK(frozen["entries"].empty());
  const std::string pseudonym = board_name_of(server, "s1");
  CHECK_LACKS(server.get("", "/leaderboard").body, pseudonym);
  CHECK_LACKS(server.get("s1", "/leaderboard").body, pseudonym);
  server.await("the pages have the hand-in", [&] {
    return exists(user.path("out/results/conv_scalar/s1.json")) && descendants_running("publish").empty();
  });
  CHECK_LACKS(user.read("out/public/leaderboard.json"), pseudonym);

  change_course(user, server, served_course + deadline_in(90) + "[server]\nfreeze_minutes = 60\n");
  server.await("it has thawed", [&] { return board_of(server)["state"] == "live"; });
  CHECK(board_entry_of(server, "s1")["rank"] == 1);
}

TEST_CASE("The freeze keeps a student's earlier time on the board", "[slow]") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  const int earlier = server.send("s1", sluggish_conv());
  const std::time_t sent = std::time(nullptr);
  mark_for(server, "s1", earlier);
  const Json before = board_of(server)["entries"];
  // The freeze begins with the next minute.
  change_course(user, server, served_course + deadline_in(61, sent) + "[server]\nfreeze_minutes = 60\n");
  server.await("it is frozen", [&] { return board_of(server)["state"] == "frozen"; });
  mark_for(server, "s1", server.send("s1", right_conv("since")));
  mark_for(server, "s2", server.send("s2", right_conv("since, too")));
  CHECK(board_of(server)["entries"] == before);
  change_course(user, server, served_course + deadline_in(-1) + "[server]\nfreeze_minutes = 60\n");
  await_final(server);
  CHECK(board_of(server)["entries"].size() == 2);
}

TEST_CASE("New rules and a new roster take effect at once, and wrong ones leave the old in force") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  const auto problems = [&] { return server.read("instructor", "/staff/status")["problems"]; };
  const int attempt = server.send("s1", right_conv("steady"));
  mark_for(server, "s1", attempt);
  CHECK_LACKS(board_of(server).dump(), "Ada");

  const std::string course =
      "pseudonyms = false\n" + served_course + "[score]\npoints = 40\n[server]\nhand_ins_per_hour = 7\n";
  change_course(user, server, course);
  server.await("the points are new", [&] { return mark_of(server, "s1")["score"] == 40; });
  CHECK(board_of(server)["entries"].at(0)["name"] == "Ada Example");
  CHECK(server.read("s2", "/me")["hand_ins_left"] == 7);

  user.write("course.toml", course + "hand_ins_per_huor = 1\n");
  server.await("the typo is reported", [&] { return contains(problems().dump(), "hand_ins_per_huor"); });
  user.write("course.toml", "");
  server.await("a failed save is reported", [&] { return contains(problems().dump(), "course.toml is empty"); });
  std::filesystem::remove(user.path("course.toml"));  // as some editors do while they save
  CHECK(mark_for(server, "s2", server.send("s2", right_conv("meanwhile")))["score"] == 40);
  change_course(user, server, course);
  server.await("nothing is wrong", [&] { return problems().empty(); });

  for (const char* const wrong : {"", "id,name\ns1,Ada Example\ns1,Bodo Sample\n"}) {
    user.write("roster.csv", wrong);
    server.await("the roster is refused", [&] { return contains(problems().dump(), "roster.csv"); });
    CHECK(server.read("s2", "/me")["name"] == "Bodo Sample");
    user.write("roster.csv", served_roster);
    server.await("nothing is wrong", [&] { return problems().empty(); });
  }

  // As a spreadsheet saves it. Bodo has left, and Dana has come.
  user.write("roster.csv", "\xef\xbb\xbfid;name\r\ns1;Ada Example\r\ns3;Cleo Madeup\r\ns4;Dana Latecomer\r\n");
  server.await("Dana has a token", [&] { return contains(server.issue_tokens(), "Dana Latecomer"); });
  server.await("Dana is let in", [&] { return server.get("s4", "/me").status == 200; });
  check_refusal(server.post("s2", "/attempts", upload_of(unbuildable("gone"))), 401);
  CHECK(mark_of(server, "s2")["score"] == 40);
  CHECK(server.read("s1", "/me")["labs"]["conv_scalar"]["counts"] == attempt);
}

TEST_CASE("Regrading judges a hand-in by the rules as they are now") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.course = served_course + "slowest_ms = 0.001\n"});
  const int first = server.send("s1", right_conv("first"));
  const int second = server.send("s2", right_conv("second"));
  const int bench = server.send("s2", unbuildable("bench"), "bench");
  CHECK(server.finished(first)["verdict"] == "timeout");
  CHECK(mark_for(server, "s1", first)["score"] == 0);
  const Json received = server.finished(second)["received"];
  server.finished(bench);

  INFO("a change of rules needs no asking");
  change_course(user, server, served_course);
  server.await("both are accepted", [&] {
    return server.finished(first)["verdict"] == "accepted" && server.finished(second)["verdict"] == "accepted";
  });
  const Json timing = server.finished(first)["outcome"]["result"]["timing"];
  CHECK(server.post("instructor", "/staff/regrade", {{"attempt", first}}).json()["queued"] == 1);
  CHECK(server.finished(first)["outcome"]["result"]["timing"] != timing);
  CHECK(server.post("instructor", "/staff/regrade", {{"lab", "conv_scalar"}}).json()["queued"] == 2);
  CHECK(server.finished(second)["verdict"] == "accepted");
  CHECK(server.finished(second)["received"] == received);
  server.await("both have their points", [&] { return marks_by_export(user) == "100 100 -"; });
  CHECK(server.read("s1", "/me")["hand_ins_left"] == 19);
}

TEST_CASE("An earlier hand-in counts again once the best is withdrawn, or the course takes the latest") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  const int slow = server.send("s1", sluggish_conv());
  const int fast = server.send("s1", right_conv("fast"));
  server.finished(server.send("s1", wrong_conv()));
  mark_for(server, "s1", fast);
  CHECK(user.run(words("withdraw out s1 --lab conv_scalar")).code == 0);
  CHECK(mark_for(server, "s1", slow)["score"] == 100);

  change_course(user, server, served_course + "[score]\nattempt = \"latest\"\n");
  server.await("the wrong file counts", [&] { return mark_of(server, "s1")["score"] == 0; });
  INFO("the student goes back to the first file");
  server.finished(server.send("s1", sluggish_conv()));
  mark_for(server, "s2", server.send("s2", unbuildable("later")));
  CHECK(mark_of(server, "s1")["score"] == 100);
  CHECK(marks_by_export(user) == "100 0 -");
}

TEST_CASE("A group has one entry and one mark, whichever member hands in") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.roster = "id,name,group\ns1,Ada Example,Team Red\ns2,Bodo Sample,Team Red\ns3,Cleo Madeup,\n"});
  server.finished(server.send("s1", wrong_conv()));
  const int right = server.send("s2", right_conv("ours"));
  mark_for(server, "s2", right);
  CHECK(mark_of(server, "s1")["score"] == 100);
  CHECK(board_of(server)["entries"].size() == 1);
  CHECK(board_entry_of(server, "s1")["rank"] == 1);
  CHECK(board_entry_of(server, "s2")["rank"] == 1);
  CHECK_LACKS(board_of(server).dump(), "Team Red");
  check_refusal(server.get("s3", attempt_path(right)), 404);
  CHECK(marks_by_export(user) == "100 100 -");
  CHECK(server.read("instructor", "/staff/class")["needs_a_look"].empty());
}

TEST_CASE("The instructor's commands work on the folder while it is served") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.course = served_course + all_tie});
  const std::string text = kit_file("solutions/conv_scalar/packed_sums.cpp");
  const int original = server.send("s1", text);
  const int copy = server.send("s2", "// all my own work\n" + text);
  mark_for(server, "s1", original);
  mark_for(server, "s2", copy);
  const auto output_of = [&](const std::string& line) {
    const Outcome outcome = user.run(words(line));
    INFO(line << "\n" << outcome.out << outcome.err);
    CHECK(outcome.code == 0);
    return outcome.out;
  };

  CHECK_HAS(output_of("replay out s1 --lab conv_scalar"), "stands");
  const Json pairs = Json::parse(output_of("similar out --json"))["pairs"];
  CHECK(std::any_of(pairs.begin(), pairs.end(),
                    [](const Json& pair) { return pair["other_kind"] == "student" && pair["percent"] > 90; }));

  output_of("withdraw out s2 --lab conv_scalar");
  server.await("the copy has left the board", [&] { return board_entry_of(server, "s2").is_null(); });
  server.finished(server.send("s2", "// all my own work\n" + text));

  user.write("mail/Cleo Madeup/conv_scalar.cpp", right_conv("by mail"));
  const int meanwhile = server.send("s1", unbuildable("meanwhile"));
  output_of("grade mail --out out");
  server.await("the mailed file is on the board", [&] { return !board_entry_of(server, "s3").is_null(); });
  CHECK(server.finished(meanwhile)["verdict"] == "compile_error");
  CHECK(mark_of(server, "s3")["attempt"].is_null());
  CHECK(board_entry_of(server, "s2").is_null());

  CHECK(server.post("instructor", "/staff/final", {{"lab", "conv_scalar"}}).status == 200);
  await_final(server);
  const std::vector<std::string> marks = words(marks_by_export(user));
  CHECK(marks[0] == "108");
  CHECK(marks[2] == "108");
}

TEST_CASE("Without a GPU a CUDA lab is emulated, and has points but no time") {
  SKIP_IF_ANY(lack_of_sandbox() + (lack_of_nvcc().empty() ? "" : lack_of_clang()));
  User user;
  user.environment["CUDA_VISIBLE_DEVICES"] = "-1";
  Served server(user, {.course = "assigned = [\"vector_add\"]\nlabs.vector_add.size = { n = 4096 }\n"});
  CHECK(server.read("", "/course")["device"].is_null());
  const int right = server.send("s1", cuda_sum(), "submit", "vector_add");
  const int wrong =
      server.send("s2", kit_file("solutions/vector_add/mistakes/guard_off_by_one.cu"), "submit", "vector_add");
  const Json attempt = server.finished(right);
  CHECK(attempt["outcome"]["result"]["device"]["kind"] == "emulated");
  CHECK(attempt["median_us"].is_null());
  const Json mark = mark_for(server, "s1", right, "vector_add");
  CHECK(mark["score"] == 100);
  CHECK(mark["bonus_pending"] == true);
  CHECK(mark_for(server, "s2", wrong, "vector_add")["score"] == 0);
  const Json entries = board_of(server, "vector_add")["entries"];
  REQUIRE(entries.size() == 1);
  CHECK(entries[0]["rank"].is_null());
}

TEST_CASE("The demo serves the example class, with tokens to try", "[slow]") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Process demo({{installation().programs / "warplab", "serve", "--demo", "--listen", "127.0.0.1:0"}, user.path()});
  const int port = port_of_server(demo);
  const auto get = [&](const std::string& path, const std::string& token) {
    return HttpConnection(port).ask({"GET", "/api/v1" + path, {{"Authorization", "Bearer " + token}}});
  };
  const Deadline deadline = in_seconds(600);
  std::set<std::string> roles;
  while (roles.size() < 2 || !contains(HttpConnection(port).ask({"GET", "/api/v1/leaderboard"}).body, "accepted")) {
    INFO(demo.output());
    REQUIRE((!demo.wait_for_exit(in_seconds(0.5)) && Clock::now() < deadline));
    for (const std::string& word : words(demo.output())) {
      if (roles.size() == 2 || word.size() < 22 || contains(word, "/")) continue;
      const HttpAnswer me = get("/me", word);
      if (me.status == 200) roles.insert(me.json()["role"]);
    }
  }
  CHECK(roles == std::set<std::string>{"instructor", "student"});
  demo.signal(SIGINT);
  CHECK(demo.wait_for_exit(in_seconds(120)) == 0);
}
