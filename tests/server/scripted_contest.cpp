// From the queue to marks, with scripted outcomes: nothing is compiled or timed.
#include <fmt/format.h>

#include <random>

#include "grader/config/labs.h"
#include "grader/course/contest.h"
#include "grader/course/judging.h"
#include "grader/course/marks.h"
#include "grader/course/results_folder.h"
#include "grader/server/class_files.h"
#include "grader/server/queue.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

namespace {

// The deadline of `past_deadline`, in seconds since 1970.
constexpr std::int64_t new_year_2020 = 1'577'836'800;
const std::string past_deadline = "labs.conv_scalar.deadline = 2020-01-01T00:00:00Z\n";

// Without a ratio it is a wrong answer.
warplab::Result scripted_result(std::optional<double> ratio) {
  warplab::Result result;
  result.lab = "conv_scalar";
  result.verdict = ratio ? warplab::Verdict::accepted : warplab::Verdict::wrong_answer;
  if (!ratio) return result;
  warplab::Timing& timing = result.timing.emplace();
  timing.us = timing.ratio = {*ratio, *ratio, *ratio};
  return result;
}

class ScriptedServer {
 public:
  explicit ScriptedServer(const std::string& course) {
    user_.write("course.toml", "assigned = ['conv_scalar']\nserver.hand_ins_per_hour = 1000\n" + course);
    user_.write("roster.csv", "id,name\nada,Ada Example\nbo,Bo Sample\ncy,Cy Madeup\n");
    warplab::Semester semester = warplab::server::with_class_files(
        installation(), {}, {user_.path("course.toml"), user_.path("roster.csv"), {}});
    folder().save(semester);
    lab_ = warplab::find_lab(semester.course.labs, "conv_scalar");
  }

  // `minutes` count from the past deadline.
  std::int64_t receive(const std::string& student, const std::string& text, int minutes) {
    const warplab::Task task{warplab::Task::Kind::submit, {"mine.cpp", "submission.cpp", {{"submission.cpp", text}}}};
    return queue_
        .add({{student, {}},
              "conv_scalar",
              task,
              {},
              std::to_string(++count_),
              new_year_2020 + std::int64_t{60} * minutes,
              warplab::server::Priority::hand_in},
             {.hand_ins_per_hour = 1000})
        .id;
  }

  std::int64_t hand_in(const std::string& student, const std::string& text, int minutes, std::optional<double> ratio) {
    const std::int64_t id = receive(student, text, minutes);
    queue_.finish(id, {{"result", stored_json_of(scripted_result(ratio))}}, warplab::server::Terms(lab_));
    return id;
  }

  // As the final timing does. Each receipt is also its submission's id here.
  void time_again(std::int64_t receipt, std::optional<double> ratio) {
    folder().store().add_result(receipt, {scripted_result(ratio), "a ledger's", warplab::server::Terms(lab_).rules});
  }

  warplab::ResultsFolder folder() const { return {installation(), user_.path()}; }
  std::set<std::int64_t> finalists() const { return awaiting_final_timing(folder().load(), lab_); }

 private:
  User user_;
  warplab::server::ServerFile file_{user_.path()};
  warplab::server::Queue queue_{file_, {0, 0}};
  warplab::Lab lab_;
  int count_ = 0;
};

// Each student's receipt, rank and score; a * marks a pending bonus.
std::string marks_in(const warplab::Leaderboard& leaderboard) {
  std::map<std::string, std::string> marks;
  for (const warplab::Standings& standings : leaderboard.labs) {
    for (const warplab::Entry& entry : standings.entries) {
      marks[entry.student] = !entry.score
                                 ? "none"
                                 : fmt::format("#{} {}. {}{}", entry.receipt.value_or(0), entry.rank.value_or(0),
                                               entry.score->total(), entry.score->bonus_pending ? "*" : "");
    }
  }
  return fmt::format("{}, {}, {}", marks["ada"], marks["bo"], marks["cy"]);
}

std::string marks_of(const ScriptedServer& server) { return marks_in(leaderboard_of(server.folder().load())); }

}  // namespace

TEST_CASE("The final timing decides ranks and bonuses, and a lucky time cannot come back") {
  ScriptedServer server(past_deadline);
  server.hand_in("ada", "lucky", -30, 1.5);
  const std::int64_t luckiest = server.hand_in("ada", "luckiest", -20, 1.4);
  const std::int64_t steady = server.hand_in("bo", "steady", -10, 2);
  server.hand_in("bo", "wrong", -5, {});
  CHECK(marks_of(server) == "#2 1. 100*, #3 2. 100*, #0 0. 0");
  CHECK(server.finalists() == std::set{luckiest, steady});
  server.time_again(steady, 2);
  CHECK(marks_of(server) == "#2 1. 100*, #3 2. 100*, #0 0. 0");
  server.time_again(luckiest, 3);
  CHECK(marks_of(server) == "#2 2. 104, #3 1. 105, #0 0. 0");
  CHECK(server.finalists().empty());
}

TEST_CASE("If the best hand-in fails in the final timing, the next best is timed") {
  ScriptedServer server(past_deadline);
  const std::int64_t sound = server.hand_in("ada", "sound", -30, 3);
  server.time_again(server.hand_in("ada", "flaky", -20, 2), {});
  CHECK(server.finalists() == std::set{sound});
}

TEST_CASE("A receipt that still waits is no zero, and holds back the others' bonuses") {
  ScriptedServer server(past_deadline);
  server.time_again(server.hand_in("ada", "done", -30, 3), 3);
  server.receive("bo", "waiting", 0);
  CHECK(marks_of(server) == "#1 1. 100*, none, #0 0. 0");
}

TEST_CASE("A lab without a deadline gives no zero for a missing file until its final timing") {
  ScriptedServer server("");
  server.hand_in("bo", "wrong", -40, {});
  CHECK(marks_of(server) == "none, #1 0. 0, none");
  const std::int64_t right = server.hand_in("ada", "right", -30, 3);
  CHECK(marks_of(server) == "#2 1. 100*, #1 0. 0, none");
  server.time_again(right, 3);
  CHECK(marks_of(server) == "#2 1. 105, #1 0. 0, #0 0. 0");
}

TEST_CASE("Leaving out the outdone hand-ins changes no mark, rank or finalist") {
  const std::string rule = GENERATE("", "score.attempt = 'latest'\n", "server.freeze_minutes = 600\n");
  ScriptedServer server(past_deadline + "score.late_penalty_per_day = 3\n" + rule);
  std::mt19937 random(1);
  std::size_t left_out = 0;
  for (int minutes = -2000; minutes < 2000; minutes += 160) {
    // So few texts that they come again. Each has its own result, and every fourth is wrong.
    const int text = static_cast<int>(random() % 12);
    server.hand_in(random() % 2 == 0 ? "ada" : "bo", std::to_string(text), minutes,
                   text % 4 == 0 ? std::nullopt : std::optional(0.5 + 0.25 * text));
    warplab::ResultsFolder folder = server.folder();
    const warplab::Semester all = folder.load();
    const warplab::Semester few(installation(), folder.store().load(warplab::Store::Scope::without_outdone));
    const warplab::Contests wanted = contests_of(installation(), all);
    const warplab::Contests got = contests_of(installation(), few);
    CAPTURE(rule, minutes);
    CHECK(marks_in(got.live) == marks_in(wanted.live));
    CHECK(marks_in(got.shown) == marks_in(wanted.shown));
    CHECK(got.by_lab.at("conv_scalar").finalists == wanted.by_lab.at("conv_scalar").finalists);
    folder.store().mark_outdone(got.outdone);
    left_out = all.stored.submissions.size() - few.stored.submissions.size();
  }
  CHECK(left_out > 5);
}

TEST_CASE("A store of format 2 opens whole, and can then take receipts") {
  ScriptedServer server(past_deadline);
  server.time_again(server.hand_in("ada", "old", -30, 3), 3);
  const std::string marks = marks_of(server);
  const User older;
  std::filesystem::copy(server.folder().path() / warplab::store_name, older.path());
  warplab::Database database(older.path(warplab::store_name), warplab::Database::Mode::existing_file);
  for (const char* const step : {"DROP TABLE receipts", "DROP INDEX results_of_submissions", "PRAGMA user_version = 2",
                                 "UPDATE submissions SET json = json_remove(json, '$.receipt')"})
    database.run(step);
  CHECK(warplab::Store(installation(), older.path(), warplab::Store::Access::read).load().results.size() == 1);
  warplab::ResultsFolder folder(installation(), older.path());
  CHECK(marks_in(leaderboard_of(folder.load())) == warplab::replace_all(marks, "#1", "#0"));
  CHECK(database.run("SELECT count(*) FROM receipts").at(0).at(0) == "0");
}
