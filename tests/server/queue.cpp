// The order of the queue, and what becomes of it after a kill or on a full disk.
#include <filesystem>
#include <fstream>
#include <map>

#include "grader/config/installation.h"
#include "tests/server/classroom.h"

using namespace warplab;

namespace {

const std::string with_a_filler = served_roster + "filler,Finn Filler,finn@example.org\n";
const std::string without_quota = served_course + all_tie + "[server]\nhand_ins_per_hour = 1000\n";

using Verdicts = std::map<int, std::string>;  // by attempt

// The queue has these attempts and no others, each with its verdict. The results folder has each one once.
void check_graded_once(Served& server, const Verdicts& receipted, const std::filesystem::path& folder) {
  std::map<std::string, int> counts;
  for (const auto& [id, verdict] : receipted) {
    const Json attempt = server.finished(id);
    INFO(attempt.dump());
    CHECK(attempt["verdict"] == verdict);
    ++counts[attempt["student"]];
  }
  CHECK(server.read("instructor", "/attempts")["attempts"].size() == receipted.size());
  std::map<std::string, int> stored;
  server.await("the results folder has every attempt", [&] {
    if (!exists(folder / "leaderboard.json")) return false;
    const Json leaderboard = Json::parse(read_file(folder / "leaderboard.json"));
    for (const Json& lab : leaderboard["labs"]) {
      for (const Json& entry : lab["entries"]) {
        if (entry.value("attempts", 0) > 0) stored[entry["student"]] = entry["attempts"];
      }
    }
    return std::all_of(counts.begin(), counts.end(),
                       [&](const auto& count) { return stored[count.first] >= count.second; });
  });
  CHECK(stored == counts);
}

std::string lack_of_mount_namespace() {
  const bool allowed = run_to_end({words("unshare --mount mount -t tmpfs tmpfs /tmp")}, {}).succeeded();
  return allowed ? "" : "needs the right to mount";
}

}  // namespace

TEST_CASE("Students take turns, with hand-ins before benches") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.course = without_quota, .roster = with_a_filler});
  HeldWorkers workers(server, "filler");
  std::map<int, std::string> labels;
  const auto send = [&](const std::string& student, const std::string& label, const std::string& kind) {
    labels[server.send(student, unbuildable(label), kind)] = label;
  };
  for (const char* const label : {"a_bench1", "a_bench2", "a_bench3"}) send("s1", label, "bench");
  check_refusal(server.post("s1", "/attempts", upload_of(unbuildable("a_bench4"), "bench")), 429);
  send("s2", "b_bench1", "bench");
  for (const char* const label : {"a1", "a2", "a3"}) send("s1", label, "submit");
  for (const char* const label : {"b1", "b2"}) send("s2", label, "submit");
  send("s3", "c1", "submit");

  std::map<int, std::string> by_place;
  for (const auto& [id, label] : labels) {
    const Json attempt = server.read("instructor", attempt_path(id));
    REQUIRE(attempt["state"] == "waiting");
    by_place[attempt["place"]] = label;
  }
  std::vector<std::string> order;
  order.reserve(by_place.size());
  for (const auto& [place, label] : by_place) order.push_back(label);
  CHECK(join(order, " ") == "a1 b1 c1 a2 b2 a3 a_bench1 b_bench1 a_bench2 a_bench3");

  INFO("the first in the queue is the next to run");
  workers.release();
  server.await("one has started", [&] {
    std::set<std::string> started;
    const Json listed = server.read("instructor", "/attempts");
    for (const Json& attempt : listed["attempts"]) {
      if (labels.contains(attempt["id"]) && attempt["state"] != "waiting") started.insert(labels[attempt["id"]]);
    }
    if (!started.empty()) CHECK(started.contains("a1"));
    return !started.empty();
  });
  for (const auto& [id, label] : labels) CHECK_HAS(server.finished(id)["outcome"]["result"]["findings"].dump(), label);
}

TEST_CASE("Every receipted attempt is graded once, whenever the server, a worker or the publisher is killed") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.course = without_quota, .roster = with_a_filler});
  Verdicts receipted;
  const auto restart = [&] {
    server.stop();
    server.start();
  };

  // Just after a receipt.
  const int first = server.send("s1", right_conv("first"));
  receipted[first] = "accepted";
  restart();

  // Before the receipt has been read, so that the student tries again.
  const HttpRequest unsure = server.request("s2", "POST", "/attempts", upload_of(wrong_conv()));
  const HttpConnection dropped(server.port());
  dropped.send(dropped.bytes_of(unsure));
  restart();
  receipted[server.ask(unsure).json().at("id")] = "wrong_answer";

  // In the middle of their jobs: the workers, then the server, and then the server is asked to end.
  HeldWorkers(server, "filler").release(SIGKILL);
  for (const int signal : {SIGKILL, SIGTERM}) {
    server.await("a worker runs", [&] {
      if (!descendants_running("work").empty()) return true;
      if (server.read("instructor", "/staff/status")["queue"].empty())
        receipted[server.send("s3", right_conv(std::to_string(receipted.size())))] = "accepted";
      return false;
    });
    server.stop(signal);
    server.start();
  }
  const Json fillers = server.read("filler", "/attempts");
  for (const Json& attempt : fillers["attempts"]) receipted[attempt["id"]] = "accepted";

  // While hand-ins move into the results folder.
  const Json result = server.finished(first)["outcome"];
  server.await("the publisher has been killed", [&] {
    const std::vector<pid_t> publishers = descendants_running("publish");
    for (const pid_t publisher : publishers) kill(publisher, SIGKILL);
    if (publishers.empty() && server.read("instructor", "/staff/status")["queue"].empty())
      receipted[server.send("s2", unbuildable(std::to_string(receipted.size())))] = "compile_error";
    return !publishers.empty();
  });
  receipted[server.send("s1", unbuildable("last"))] = "compile_error";
  restart();

  check_graded_once(server, receipted, user.path("out"));
  CHECK(server.finished(first)["outcome"] == result);
  CHECK(mark_for(server, "s1", first)["score"] == 100);
}

TEST_CASE("A file whose worker dies every time gets no mark, and does not block the queue") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user);
  // It would take a minute to time out, so no worker finishes before it is seen.
  change_course(user, server, served_course + "[limits]\nsmall_call_seconds = 60\n");
  const int doomed = server.send("s1", scalar_conv("for (volatile int ever = 1; ever;) {}"));
  server.await("the server gives up", [&] {
    for (const pid_t worker : descendants_running("work")) kill(worker, SIGKILL);
    return server.read("s1", attempt_path(doomed))["state"] == "done";
  });
  CHECK(server.finished(doomed)["verdict"] == "grader_error");
  CHECK(mark_for(server, "s1", doomed)["score"].is_null());
  CHECK(!server.read("instructor", "/staff/class")["needs_a_look"].empty());
  CHECK(server.finished(server.send("s2", unbuildable("next")))["verdict"] == "compile_error");
}

TEST_CASE("A full disk gives no receipt, and loses no attempt that has one") {
  SKIP_IF_ANY(lack_of_sandbox() + lack_of_mount_namespace());
  const User user;
  // The disk exists only for this process's descendants, who join its namespace, and through /proc.
  create_directories(user.path("disk"));
  Process owner({{installation().root / "tests/scripts/small_disk.sh", user.path("disk")}});
  while (!contains(owner.output(), "\n")) REQUIRE(!owner.wait_for_exit(in_seconds(0.01)));
  const std::string owner_id(trim(owner.output()));
  const std::filesystem::path disk = "/proc/" + owner_id + "/root" + user.path("disk").string();
  create_directory(disk / "out");
  create_symlink(user.path("disk/out"), user.path("out"));
  const std::vector<std::string> inside{"nsenter", "--mount", "--target", owner_id, "env", "-C", user.path()};
  Served server(user, {.course = without_quota, .roster = with_a_filler, .wrapper = inside});

  Verdicts receipted{{server.send("s1", right_conv("before")), "accepted"}};
  HeldWorkers workers(server, "filler");
  for (const int id : workers.attempts) receipted[id] = "accepted";
  receipted[server.send("s2", wrong_conv())] = "wrong_answer";

  std::ofstream(disk / "ballast") << std::string(32 * mebibyte, 'x');
  HttpRequest request;
  HttpAnswer answer;
  // The queue's files may have room left in them.
  for (int count = 0; count < 100; ++count) {
    const std::string text = unbuildable("large") + "// " + std::to_string(count) + std::string(200'000, 'x') + "\n";
    request = server.request("s3", "POST", "/attempts", upload_of(text));
    if ((answer = server.ask(request)).status != 201) break;
    receipted[answer.json()["id"]] = "compile_error";
  }
  check_refusal(answer, 503);

  workers.release();
  server.await("the instructor is told",
               [&] { return !server.read("instructor", "/staff/status")["problems"].empty(); });
  // Long enough for a server that counts each failure against the attempt to give up on it.
  const Deadline later = in_seconds(15);
  server.await("it is later", [&] { return server.get("", "/leaderboard").status == 200 && Clock::now() > later; });

  remove(disk / "ballast");
  receipted[server.ask(request).json().at("id")] = "compile_error";
  check_graded_once(server, receipted, disk / "out");
  server.await("the problem is gone", [&] { return server.read("instructor", "/staff/status")["problems"].empty(); });
}

TEST_CASE("A backup of a running folder can be served, and a folder has only one server") {
  SKIP_IF_ANY(lack_of_sandbox());
  const User user;
  Served server(user, {.course = without_quota, .roster = with_a_filler});
  const int done = server.send("s1", right_conv("done"));
  mark_for(server, "s1", done);
  const Json result = server.finished(done)["outcome"];
  const Json pseudonym = server.read("s1", "/me")["labs"]["conv_scalar"]["board_name"];
  const Outcome second = user.run(words("serve out --listen 127.0.0.1:0"), {"timeout", "60"});
  CHECK(second.code == 2);
  CHECK_LACKS(second.out, "Serving on");

  const HeldWorkers workers(server, "filler");
  Verdicts receipted{{done, "accepted"}, {server.send("s2", wrong_conv()), "wrong_answer"}};
  for (const int id : workers.attempts) receipted[id] = "accepted";
  const Outcome copied = user.run(words("backup out copy"));
  INFO(copied.err);
  REQUIRE(copied.code == 0);
  user.write("other/notes.txt", "mine");
  for (const char* const target : {"out", "other"}) CHECK(user.run({"backup", "out", target}).code == 2);
  const std::string seed = user.read("out/secret.seed");

  server.stop();
  remove_all(user.path("out"));
  rename(user.path("copy"), user.path("out"));
  CHECK(user.read("out/secret.seed") == seed);
  for (const char* const secret : {"out/secret.seed", "out/server.sqlite"}) {
    INFO(secret);
    CHECK((status(user.path(secret)).permissions() & std::filesystem::perms::others_read) ==
          std::filesystem::perms::none);
  }
  server.start();
  check_graded_once(server, receipted, user.path("out"));
  CHECK(server.finished(done)["outcome"] == result);
  CHECK(server.read("s1", "/me")["labs"]["conv_scalar"]["board_name"] == pseudonym);
}
