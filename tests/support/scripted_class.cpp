#include "tests/support/scripted_class.h"

#include "grader/config/labs.h"
#include "grader/course/hand_marks.h"
#include "grader/course/ledger.h"
#include "grader/course/marks.h"
#include "grader/course/results_folder.h"
#include "grader/course/written_dates.h"
#include "grader/report/wording.h"

using namespace warplab;

namespace {

std::string script_of(const Source& source) {
  const std::string text = source.text(source.main);
  return std::string(trim(text.substr(text.rfind("//") + 2)));
}

Result scripted_result(const Submission& submission) {
  Result result;
  result.lab = submission.lab;
  result.file = submission.file;
  result.sha256 = submission.sha256;
  result.compiler = "a script";
  for (const std::string& word : words(script_of(*submission.source))) {
    if (word == "wrong") result.add({{Kind::wrong_value, "scripted"}});
    if (word == "race") result.add({{Kind::race, "scripted"}});
    if (word == "broken") result.add({{Kind::compile_error, "scripted"}});
    if (word == "unsupported") result.leave_undecided(Verdict::not_run, "scripted");
    if (contains(word, "/")) result.cases = {leading_number(word), leading_number(between(word, "/", " "))};
    if (!word.starts_with('x')) continue;
    const double ratio = std::stod(word.substr(1));
    Timing& timing = result.timing.emplace();
    timing.ratio = {ratio, ratio, ratio};
    timing.us = {1000 * ratio, 1000 * ratio, 1000 * ratio};
  }
  return result;
}

template <class Describe>
ByStudent by_student(const Leaderboard& leaderboard, const std::string& lab, Describe describe) {
  ByStudent table;
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries) {
      if (standings.lab == lab) table[entry.student] = describe(entry);
    }
  }
  return table;
}

}  // namespace

std::string sum(const std::string& script, const std::string& before) {
  return before + "\nvoid vector_add(const int* a, const int* b, int* c, int n) {}\n//" + script;
}

void ScriptedClass::grade(const std::vector<Zipped>& files, const Given& given) {
  const auto written = [&](const char* name, const std::optional<std::string>& text) {
    if (text) user.write(name, *text);
    return text ? std::optional(user.path(name)) : std::nullopt;
  };
  Arrival arrival{.course = written("course.toml", given.course),
                  .roster = written("roster.csv", given.roster),
                  .lab = given.lab,
                  .received = parse_moment(given.received.value_or("")),
                  .encoding = given.encoding};
  if (!files.empty()) arrival.download = given.zipped ? written("in.zip", zip_of(files)) : user.path("in");
  remove_all(user.path("in"));
  for (const Zipped& file : given.zipped ? std::vector<Zipped>{} : files) user.write("in/" + file.name, file.bytes);
  ResultsFolder folder(installation(), user.path("out"));
  Stored stored = folder.store().load();
  add_arrival(installation(), stored, arrival);
  Semester semester(installation(), std::move(stored));
  if (given.marks) add_hand_marks(semester, *written("marks.csv", given.marks), {});
  for (auto& [name, lab] : semester.stored.labs) lab.reference.emplace().us.median = 1000;
  folder.save(semester);
  if (given.killed) return;
  folder.store().transaction([&] {
    for (const Submission& submission : semester.stored.submissions) {
      if (!submission.source || semester.stored.results.contains(submission.id)) continue;
      const std::string rules = rules_fingerprint(find_lab(semester.course.labs, submission.lab));
      folder.store().add_result(submission.id, {.result = scripted_result(submission), .rules = rules});
    }
  });
  semester.stored.results = folder.store().load_results();
  folder.publish(semester);
}

Semester ScriptedClass::semester() const {
  return {installation(), Store(installation(), user.path("out"), Store::Access::read).load()};
}

Leaderboard ScriptedClass::leaderboard() const { return leaderboard_of(semester()); }

ByStudent ScriptedClass::chosen(const std::string& lab) const {
  return by_student(leaderboard(), lab, [](const Entry& entry) {
    return !entry.score ? "doubt" : entry.source ? script_of(*entry.source) : "missing";
  });
}

ByStudent ScriptedClass::scores(const std::string& lab) const {
  return by_student(leaderboard(), lab,
                    [](const Entry& entry) { return entry.score ? points_text(entry.score->total()) : "none"; });
}

Entry ScriptedClass::entry(const std::string& student, const std::string& lab) const {
  for (const Standings& standings : leaderboard().labs) {
    for (const Entry& each : standings.entries) {
      if (standings.lab == lab && each.student == student) return each;
    }
  }
  throw std::runtime_error("no entry for " + student);
}

std::string ScriptedClass::reason_for(const std::string& part) const {
  for (const Unused& file : leaderboard().unused) {
    if (contains(file.file, part)) return file.reason;
  }
  return "not listed";
}

std::string ScriptedClass::notes() const { return join(leaderboard().notes, "\n"); }
