// Grades the user's folder `class` into `out`.
#pragma once
#include <map>
#include <string>

#include "common/text.h"
#include "grader/base/process.h"
#include "grader/config/installation.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

inline const std::string quick_course = "[labs.conv_scalar]\ncalls = 12\nsize = { width = 200, height = 100 }\n";
// So wide a margin makes the ranks certain on any machine.
inline const std::string lenient_course = quick_course + "[score]\ncpu_margin_percent = 1e6\n";

// In a sandbox, where the machine allows one.
inline std::vector<std::string> grade_line(const User& user, const std::string& course, const std::string& more = "") {
  static const bool unconfined = !lack_of_sandbox().empty();
  user.write("course.toml", course);
  return warplab::words("grade class --out out --course course.toml " + more + (unconfined ? " --no-sandbox" : ""));
}

inline Outcome grade(const User& user, const std::string& course = lenient_course, const std::string& more = "") {
  return user.run(grade_line(user, course, more));
}

// A grade that has come as far as printing `sign`.
inline std::unique_ptr<warplab::Process> grade_until(const User& user, const std::string& course,
                                                     const std::string& sign) {
  std::vector<std::string> line = grade_line(user, course);
  line.insert(line.begin(), installation().programs / "warplab");
  auto process = std::make_unique<warplab::Process>(warplab::Command{line, user.path(), user.environment});
  while (!warplab::contains(process->output(), sign)) REQUIRE(!process->wait_for_exit(warplab::in_seconds(0.001)));
  return process;
}

inline std::map<std::string, Json> entries_of(const User& user, std::size_t lab = 0) {
  std::map<std::string, Json> entries;
  const Json leaderboard = Json::parse(user.read("out/leaderboard.json"));
  for (const Json& entry : leaderboard["labs"].at(lab)["entries"]) entries[entry["student"]] = entry;
  return entries;
}

inline Json result_of(const User& user, const std::string& student, const std::string& lab = "conv_scalar") {
  return Json::parse(user.read("out/results/" + lab + "/" + student + ".json"));
}
