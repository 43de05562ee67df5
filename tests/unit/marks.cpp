#include "grader/grading/marks.h"

#include "grader/grading/pseudonyms.h"
#include "grader/kit/labs.h"
#include "grader/report/json.h"
#include "grader/report/page.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

struct Marked {
  std::map<std::string, double> scores;
  std::string notes;
};

// Every file is right, and takes 2 ms.
Marked mark(const std::string& rules, const std::map<std::string, Stamp>& stamps) {
  const User user;
  user.write(
      "course.toml",
      "time_zone = 'Europe/Budapest'\nscore = { place_bonus = [], late_penalty_per_day = 30, grace_minutes = 5 }\n" +
          rules);
  const Course course = load_course(user.path("course.toml"));
  std::vector<Student> students;
  Standings standings;
  for (const auto& [key, stamp] : stamps) {
    students.push_back({key, "Sam " + key, {.email = key + "@example.org"}});
    Timing& timing = standings.entries.emplace_back(Entry{.student = key, .name = key, .result = {}, .stamp = stamp})
                         .result.timing.emplace();
    timing.us.median = 2000;
    timing.ratio = {2, 2, 2};
  }
  std::vector<std::string> notes;
  Marker(course, students, notes).mark(find_lab(course.labs, "vector_add"), standings);
  Marked marked{{}, join(notes, "\n")};
  for (const Entry& entry : standings.entries) marked.scores[entry.student] = entry.score->total();
  return marked;
}

Stamp at(const char* time) { return {parse_moment(time).value()}; }

using Scores = std::map<std::string, double>;

}  // namespace

TEST_CASE("Each day that has begun after the deadline costs points, down to zero") {
  const Marked marked = mark("labs.vector_add.deadline = 2031-03-04", {{"grace", at("2031-03-05 00:04:59")},
                                                                       {"just", at("2031-03-05 00:05")},
                                                                       {"abroad", at("2031-03-04 15:30 -08:00")},
                                                                       {"two", at("2031-03-06 00:00")},
                                                                       {"week", at("2031-03-12")},
                                                                       {"flag", {{}, true}},
                                                                       {"prompt", {{}, false}},
                                                                       {"mailed", {}}});
  CHECK(marked.scores == Scores{{"grace", 100},
                                {"just", 70},
                                {"abroad", 70},
                                {"two", 40},
                                {"week", 0},
                                {"flag", 70},
                                {"prompt", 100},
                                {"mailed", 100}});
  CHECK_HAS(marked.notes, "no time of submission is known for 1 of the files");
}

TEST_CASE("Extensions and overrides find their student by key, address or whole name") {
  const Stamp late = at("2031-03-06 12:00");
  const Marked marked = mark(
      "labs.vector_add.deadline = 2031-03-04T23:59:00+01:00\n"
      "[[extensions]]\nstudent = 'ANN'\ndeadline = 2031-03-07\n"
      "[[extensions]]\nstudent = 'bo@example.org'\nlab = 'vector_add'\ndeadline = '2031-03-06 11:00'\n"
      "[[extensions]]\nstudent = 'di'\nlab = 'conv_sse2'\ndeadline = 2031-04-01\n"
      "[[extensions]]\nstudent = 'ed'\ndeadline = 2031-01-01\n"
      "[[overrides]]\nstudent = 'cy sam'\nlab = 'vector_add'\nscore = 87.5\nreason = 'appeal'\n"
      "[[overrides]]\nstudent = 'Sam'\nlab = 'vector_add'\nscore = 1\nreason = 'whose?'\n",
      {{"ann", late}, {"bo", late}, {"cy", late}, {"di", late}, {"ed", at("2031-03-01")}});
  CHECK(marked.scores == Scores{{"ann", 100}, {"bo", 70}, {"cy", 87.5}, {"di", 40}, {"ed", 100}});
  CHECK_HAS(marked.notes, "the override for 'Sam' in course.toml was not applied");
}

TEST_CASE("A lab may have its own points, and a slowest time that passes") {
  CHECK(mark("[labs.vector_add]\nslowest_ms = 2\nscore.points = 10", {{"ann", {}}}).scores["ann"] == 10);
  CHECK(mark("[labs.vector_add]\nslowest_ms = 1.9", {{"ann", {}}}).scores["ann"] == 0);
}

TEST_CASE("Pseudonyms are distinct and steady, and the public part gives no name away") {
  Leaderboard leaderboard{"Course", {}, {{"vector_add", "Sum"}}, {{"Zebra.txt", "no"}}, {"Zebra is late"}};
  for (int index = 0; index < 2000; ++index) {
    leaderboard.labs[0].entries.push_back({.student = "key" + std::to_string(index),
                                           .name = "Zebra Lemur",
                                           .result = {},
                                           .sender = {"canvas", "1", "zebra", "zebra@example.org"}});
  }
  Leaderboard again = leaderboard;
  give_pseudonyms(leaderboard, Seed());
  std::reverse(again.labs[0].entries.begin(), again.labs[0].entries.end());
  give_pseudonyms(again, Seed());
  CHECK(again.labs[0].entries.back().pseudonym == leaderboard.labs[0].entries.front().pseudonym);
  std::set<std::string> pseudonyms;
  for (const Entry& entry : leaderboard.labs[0].entries) pseudonyms.insert(entry.pseudonym);
  CHECK(pseudonyms.size() == 2000);
  const std::string bytes =
      lower_case(leaderboard_json(public_part(leaderboard)) + leaderboard_page(public_part(leaderboard)));
  for (const char* const secret : {"zebra", "lemur", "key1"}) CHECK(!contains(bytes, secret));
}
