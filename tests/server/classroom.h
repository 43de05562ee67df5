// What the tests of the course server share.
#pragma once
#include <array>
#include <csignal>
#include <ctime>
#include <set>
#include <string>

#include "common/text.h"
#include "tests/support/catch.h"
#include "tests/support/descendants.h"
#include "tests/support/samples.h"
#include "tests/support/served.h"

#define CHECK_LACKS(text, part)                         \
  do {                                                  \
    const auto& searched_text = std::string(text);      \
    const auto& unwanted = std::string(part);           \
    INFO(unwanted << " is in " << searched_text);       \
    CHECK(!warplab::contains(searched_text, unwanted)); \
  } while (false)

// So wide a margin makes ranks and bonuses certain on any machine.
inline const std::string all_tie = "[score]\ncpu_margin_percent = 1e6\n";

// Right files, which differ in a comment.
inline std::string right_conv(const std::string& comment) { return scalar_conv("", "// " + comment); }
inline std::string wrong_conv() { return kit_file("solutions/conv_scalar/mistakes/no_clamp.cpp"); }
// This is the quickest to grade.
inline std::string unbuildable(const std::string& word) { return "#error " + word + "\n"; }

inline std::string attempt_path(int id) { return "/attempts/" + std::to_string(id); }

// A line for the lab's table, which `served_course` ends in.
inline std::string deadline_in(int minutes, std::time_t from = std::time(nullptr)) {
  const std::time_t moment = from + std::time_t{60} * minutes;
  std::tm parts{};
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), "deadline = %Y-%m-%dT%H:%M:00Z\n", gmtime_r(&moment, &parts));
  return text.data();
}

// Returns once the server follows the new rules, which it shows by their title.
inline void change_course(const User& user, Served& server, const std::string& course) {
  static int changes = 0;
  const std::string title = "Edition " + std::to_string(++changes);
  user.write("course.toml", "title = \"" + title + "\"\n" + course);
  server.await("the new rules hold", [&] { return server.read("", "/course")["title"] == title; });
}

inline Json board_of(Served& server, const std::string& lab = "conv_scalar") {
  return server.read("", "/leaderboard/" + lab);
}

// The student's part of the instructor's table, or null.
inline Json mark_of(Served& server, const std::string& student, const std::string& lab = "conv_scalar") {
  Json table = server.read("instructor", "/staff/class");
  for (Json& row : table["students"]) {
    if (row["student"] == student) return row["labs"][lab];
  }
  return nullptr;
}

// That part, once this attempt is the one that counts.
inline Json mark_for(Served& server, const std::string& student, int attempt, const std::string& lab = "conv_scalar") {
  Json mark;
  server.await("attempt " + std::to_string(attempt) + " counts", [&] {
    mark = mark_of(server, student, lab);
    return mark["attempt"] == attempt && mark["verdict"] == server.read(student, attempt_path(attempt))["verdict"];
  });
  return mark;
}

inline void await_final(Served& server, const std::string& lab = "conv_scalar") {
  server.await("the ranks are final", [&] { return board_of(server, lab)["state"] == "final"; });
}

// A refusal has its status, and says why.
inline void check_refusal(const HttpAnswer& answer, int status) {
  INFO(answer.body);
  CHECK(answer.status == status);
  const Json said = Json::parse(answer.body, nullptr, false);
  CHECK((said.is_object() && said.size() == 1 && !said.value("error", "").empty()));
}

// Keeps every worker stopped in the middle of one of `student`'s hand-ins, so that all further attempts wait.
class HeldWorkers {
 public:
  HeldWorkers(Served& server, const std::string& student) {
    static int fillers = 0;
    server.await("every worker is held", [&] {
      for (const pid_t worker : descendants_running("work")) {
        if (held_.insert(worker).second) kill(worker, SIGSTOP);
      }
      const Json status = server.read("instructor", "/staff/status");
      std::size_t idle = 0;
      for (const Json& worker : status["workers"]) idle += worker["attempt"].is_null() ? 1 : 0;
      if (idle > 0 && status["waiting"] == 0)
        attempts.push_back(server.send(student, right_conv("filler " + std::to_string(++fillers))));
      return idle == 0 && descendants_running("work").size() == status["workers"].size() && all_are_held();
    });
  }
  HeldWorkers(const HeldWorkers&) = delete;
  HeldWorkers& operator=(const HeldWorkers&) = delete;
  ~HeldWorkers() { release(); }

  void release(int signal = SIGCONT) {
    for (const pid_t worker : descendants_running("work")) {
      if (held_.contains(worker)) kill(worker, signal);
    }
    held_.clear();
  }

  std::vector<int> attempts;

 private:
  bool all_are_held() const {
    const std::vector<pid_t> workers = descendants_running("work");
    return std::all_of(workers.begin(), workers.end(), [&](pid_t worker) { return held_.contains(worker); });
  }

  std::set<pid_t> held_;
};
