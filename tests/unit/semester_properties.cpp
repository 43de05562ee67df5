// Random semesters: downloads in any order, some of them killed, with exports in between.
#include <random>

#include "common/text.h"
#include "grader/course/export.h"
#include "tests/support/property.h"
#include "tests/support/scripted_class.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

struct Pupil {
  std::string key;
  std::string name;
  std::string id;
};

const std::vector<Pupil> pupils{{"ann", "Ann Example", "101"},
                                {"bo", "Bo Sample", "102"},
                                {"jo1", "Jo Twin", "103"},
                                {"jo2", "Jo Twin", "104"},
                                {"eva", "Éva Példa", "105"}};
const std::vector<std::string> lab_names{"vector_add", "hevc_32"};

const std::string rules =
    "time_zone = 'Europe/Budapest'\nscore.late_penalty_per_day = 10\nlabs.vector_add.deadline = 2031-03-04\n"
    "labs.hevc_32.deadline = 2031-03-06\npseudonyms = true\n";

std::string roster(const std::map<std::string, std::string>& cells = {}) {
  std::string text = "id,name,aliases,mark\n";
  for (const Pupil& pupil : pupils) {
    text += join({pupil.key, pupil.name, pupil.id + "|" + pupil.name + " (" + pupil.id + ")",
                  cells.contains(pupil.key) ? cells.at(pupil.key) : ""},
                 ",");
    text += "\n";
  }
  return text;
}

std::string secret_of(const Pupil& pupil) { return "secret-of-" + pupil.key; }

// Each download is of one system, and no two of its files have one time.
std::vector<Zipped> any_download(int number) {
  const int system = any_in(0, 3);
  const std::string& lab = lab_names[any_in(0, 1)];
  std::vector<Zipped> files;
  for (const Pupil& pupil : pupils) {
    if (any_in(0, 2) == 0 && !(files.empty() && &pupil == &pupils.back())) continue;
    const std::string day = std::to_string(any_in(3, 8));
    const std::string minute = std::to_string(10 + number);
    const std::array starts{join({"Lab_", pupil.key, "_attempt_2031-03-0", day, "-12-", minute, "-00_"}, ""),
                            join({pupil.id, "-7 - ", pupil.name, " - ", day, " March, 2031 12", minute, "/"}, ""),
                            join({join(words(lower_case(pupil.name)), ""), any_in(0, 2) == 0 ? "_LATE_" : "_", pupil.id,
                                  "_", minute, pupil.id, "_"},
                                 ""),
                            pupil.key + "/"};
    const std::array scripts{"wrong", "broken", "right", "x1", "x2", "x3"};
    files.push_back({starts.at(system) + lab + ".cu", sum(scripts.at(any_in(0, 5)), "// " + secret_of(pupil))});
  }
  return files;
}

std::vector<std::vector<Zipped>> any_downloads() {
  std::vector<std::vector<Zipped>> downloads(any_in(1, 6));
  for (std::size_t number = 0; number < downloads.size(); ++number)
    downloads[number] = any_download(static_cast<int>(number));
  return downloads;
}

// Bonuses are left out, since a classmate who was on time may take a place.
std::map<std::string, double> points_of(const Leaderboard& leaderboard) {
  std::map<std::string, double> points;
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries)
      points[standings.lab + entry.student] = entry.score ? entry.score->points : 0;
  }
  return points;
}

void require_no_leak(const ScriptedClass& course) {
  for (const Pupil& owner : pupils) {
    for (const Pupil& reader : pupils) {
      if (&owner != &reader)
        RC_ASSERT(!contains(course.user.read("out/feedback/" + reader.key + ".html"), secret_of(owner)));
    }
    for (const char* const page : {"out/leaderboard.html", "out/public/leaderboard.json"})
      RC_ASSERT(!contains(course.user.read(page), owner.name));
  }
}

// The first pupil is excused, and the second has a mark by hand. Returns the column as the course system then has it.
ByStudent export_column(const ScriptedClass& course, ByStudent cells) {
  const ByStudent scores = course.scores();
  if (scores.empty()) return cells;
  course.user.write("book.csv", roster(cells));
  export_marks(installation(), {course.user.path("out"), course.user.path("book.csv"), "mark",
                                course.user.path("up.csv"), "vector_add"});
  for (const auto& [student, score] : scores) {
    if (student != "ann" && student != "bo" && score != "none") cells[student] = score;
  }
  RC_ASSERT(course.user.read("up.csv") == roster(cells));
  return cells;
}

}  // namespace

TEST_CASE("Through any grades, kills and exports, no points fall, and no source or mark reaches another student") {
  holds(
      [] {
        ScriptedClass course;
        course.grade({}, {.course = rules, .roster = roster()});
        std::map<std::string, double> earned;
        ByStudent cells{{"ann", "EX"}, {"bo", "42.5"}};
        const std::vector<std::vector<Zipped>> downloads = any_downloads();
        for (int step = any_in(1, 8); step > 0; --step) {
          const bool killed = any_in(0, 3) == 0;
          course.grade(downloads[any_in(0, static_cast<int>(downloads.size()) - 1)],
                       {.zipped = any_in(0, 1) == 0, .killed = killed});
          const Leaderboard leaderboard = course.leaderboard();
          const std::map<std::string, double> now = points_of(leaderboard);
          for (const auto& [entry, points] : earned) RC_ASSERT(now.at(entry) >= points);
          earned = now;
          for (const Standings& standings : leaderboard.labs) {
            RC_ASSERT(standings.entries.size() == pupils.size());
            for (const Entry& entry : standings.entries) {
              if (entry.source)
                RC_ASSERT(contains(entry.source->text(entry.source->main), "secret-of-" + entry.student));
            }
          }
          if (!killed) require_no_leak(course);
          if (any_in(0, 1) == 0) cells = export_column(course, cells);
        }
      },
      40);
}

TEST_CASE("The order of downloads, and when the roster comes, make no difference") {
  holds(
      [] {
        std::vector<std::vector<Zipped>> downloads = any_downloads();
        ScriptedClass one;
        one.grade({}, {.course = rules, .roster = roster()});
        for (const std::vector<Zipped>& download : downloads) one.grade(download);
        std::shuffle(downloads.begin(), downloads.end(), std::mt19937(any_in(0, 1000)));
        ScriptedClass other;
        other.grade({}, {.course = rules});
        for (const std::vector<Zipped>& download : downloads) other.grade(download, {.killed = any_in(0, 3) == 0});
        other.grade({}, {.roster = roster()});
        for (const std::string& lab : lab_names) RC_ASSERT(one.scores(lab) == other.scores(lab));
      },
      40);
}
