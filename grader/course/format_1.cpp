#include "grader/course/format_1.h"

#include <fmt/format.h>

#include "grader/base/sha256.h"
#include "grader/config/labs.h"
#include "grader/course/deadlines.h"
#include "grader/course/ledger.h"
#include "grader/course/results_layout.h"
#include "grader/report/json_values.h"
#include "grader/student/stored_source.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

using Json = JsonValue;
using Form = Submission::Form;

// Null unless the file is a JSON object with that field.
Json document_with(const fs::path& file, const char* field) {
  std::error_code absent;
  if (!is_regular_file(file, absent)) return nullptr;
  const Json json = Json::parse(read_file(file), nullptr, false);
  return json.is_object() && json.contains(field) ? json : Json();
}

std::set<fs::path> files_in(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), {}};
}

class Reader {
 public:
  Reader(const Installation& installation, fs::path folder) : installation_(installation), folder_(std::move(folder)) {}

  // The leaderboard shows only the last grading, and `results/` also the labs and students of earlier ones.
  Format1 read() {
    const Json leaderboard = document_with(folder_ / "leaderboard.json", "labs");
    if (!leaderboard.is_null()) read_leaderboard(leaderboard);
    for (const fs::path& lab : files_in(folder_ / "results")) {
      for (const fs::path& file : files_in(lab)) read_earlier_result(file);
    }
    Stored& stored = old_.stored;
    if (stored.labs.empty()) return {};
    if (leaderboard.is_null()) stored.course = stored.labs.begin()->second.rules;
    note_deadlines();
    for (const Submission& submission : stored.submissions) adopt_outputs_of(submission);
    for (const char* const page : {"summary.html", "leaderboard.html", "public/leaderboard.html"}) adopt_page(page);
    if (!document_with(folder_ / "public/leaderboard.json", "labs").is_null()) adopt("public/leaderboard.json");
    adopt_if("grades.csv", "student,name,lab,verdict,rank,median_us,points,bonus,late_penalty,score,note\n");
    adopt_if("moodle-feedback.zip", "_assignsubmission_file_feedback.html");
    return old_;
  }

 private:
  void read_leaderboard(const Json& leaderboard) {
    Stored& stored = old_.stored;
    adopt("leaderboard.json");
    stored.machine = machine_from(leaderboard.value("machine", Json()));
    for (const Json& standings : leaderboard.at("labs")) {
      const std::string name = standings.at("lab");
      StoredLab& lab = open_lab(name);
      lab.reference = timing_from(standings.value("reference", Json()));
      lab.ceiling = timing_from(standings.value("ceiling", Json()));
      stored.course = lab.rules;
      for (const Json& entry : standings.at("entries")) {
        Json whole = document_with(folder_ / result_path(name, entry.at("student")), "findings");
        whole.update(entry);
        add_entry(name, whole);
      }
    }
    for (const Json& file : leaderboard.value("not_graded", Json::array()))
      add({.form = Form::unused, .file = file.at("file"), .reason = file.at("reason")});
  }

  void read_earlier_result(const fs::path& file) {
    const Json entry = document_with(file, "score");
    if (entry.is_null() || !entry.contains("findings")) return;
    adopt(file.lexically_relative(folder_));
    const std::string lab = entry.at("lab");
    // When a roster changed a student's key, the result under the old key was left behind.
    const bool outdated = listed_.contains({lab, entry.at("student")}) ||
                          (!text_at(entry, "file").empty() && listed_files_.contains({lab, entry.at("file")})) ||
                          (entry.at("verdict") == "missing" && listed_labs_.contains(lab));
    if (outdated) return;
    open_lab(lab);
    const bool listed = listed_labs_.contains(lab);
    Json copy = entry;
    if (listed) copy["rank"] = nullptr;  // it is of another contest
    add_entry(lab, copy, false);
  }

  StoredLab& open_lab(const std::string& name) {
    if (!labs_.contains(name)) {
      const fs::path file = folder_ / "graded" / (name + ".toml");
      const CourseFile rules = exists(file) ? course_file(installation_, file) : CourseFile{};
      old_.stored.labs[name] = {.rules = rules, .named = true, .kept = true, .groups = {Roster()}};
      labs_.emplace(name, find_lab(parse_course(installation_, rules).labs, name));
    }
    return old_.stored.labs[name];
  }

  void add_entry(const std::string& lab, const Json& entry, bool listed = true) {
    const std::string student = entry.at("student");
    Result result = result_from(entry);
    result.lab = lab;
    result.ranked = labs_.at(lab).ranked;
    if (listed) {
      listed_.insert({lab, student});
      listed_files_.insert({lab, result.file});
      listed_labs_.insert(lab);
    }
    Identity sender = identity_from(entry.value("sender", Json()));
    const Identity person{sender.system, sender.id, entry.at("name"), sender.email};
    if (sender.name.empty()) sender.name = person.name;
    const Json& rank = entry.value("rank", Json());
    const KeptMark mark{result, rank.is_null() ? std::nullopt : std::optional(rank.get<int>()), score_from(entry)};
    const bool was_run = is_decided(result.verdict) || !result.sha256.empty();
    const Form form = result.verdict == Verdict::missing ? Form::nothing : was_run ? Form::attempt : Form::unclear;
    Submission& submission =
        add({.form = form,
             .file = result.file,
             .lab = lab,
             .reason = result.reason,
             .sha256 = result.sha256,
             .stamp = {.days_late = mark.score ? std::optional(mark.score->days_late) : std::nullopt},
             .names_lab = form == Form::attempt,
             .senders = {{sender, Link{student, person}, student}},
             .kept = mark});
    if (!text_at(entry, "pseudonym").empty()) {
      old_.stored.uses_pseudonyms = true;
      old_.stored.pseudonyms.try_emplace(student, entry["pseudonym"]);
    }
    if (form != Form::attempt) return;
    const fs::path kept = folder_ / "graded" / lab / file_stem_for(student);
    if (const std::optional<Source> source = read_stored_source(kept, result.file, result.sha256))
      submission.source = std::make_shared<const Source>(*source);
    old_.stored.results.emplace(submission.id,
                                StoredResult{.result = result, .rules = rules_fingerprint(labs_.at(lab))});
  }

  Submission& add(Submission submission) {
    std::vector<Submission>& all = old_.stored.submissions;
    submission.id = std::ssize(all) + 1;
    submission.first_run = submission.last_run = 1;
    return all.emplace_back(std::move(submission));
  }

  // Format 1 kept the days late and not the time, so a later extension needs the deadline that they were counted from.
  void note_deadlines() {
    const Semester semester(installation_, old_.stored);
    for (const Lab* lab : semester.labs()) {
      const Deadlines deadlines(semester, *lab);
      for (Submission& file : old_.stored.submissions) {
        if (file.lab == lab->name) file.stamp.counted_from = deadlines.deadline_of({file.senders.front().student});
      }
    }
  }

  void adopt_outputs_of(const Submission& submission) {
    for (const Sender& sender : submission.senders) adopt_page(feedback_path(sender.student));
  }

  void adopt(const std::string& path) { old_.files[path] = {sha256(read_file(folder_ / path))}; }

  void adopt_if(const std::string& path, std::string_view sign) {
    std::error_code absent;
    if (is_regular_file(folder_ / path, absent) && contains(read_file(folder_ / path), sign)) adopt(path);
  }

  void adopt_page(const std::string& path) { adopt_if(path, R"(name="generator" content="warplab")"); }

  const Installation& installation_;
  fs::path folder_;
  Format1 old_;
  std::map<std::string, Lab> labs_;
  std::set<std::pair<std::string, std::string>> listed_;        // by lab and student
  std::set<std::pair<std::string, std::string>> listed_files_;  // by lab and file
  std::set<std::string> listed_labs_;
};

}  // namespace

bool holds_format_1(const fs::path& folder) {
  return !document_with(folder / "leaderboard.json", "labs").is_null() ||
         (exists(folder / "results") && exists(folder / "graded"));
}

Format1 read_format_1(const Installation& installation, const fs::path& folder) try {
  return Reader(installation, folder).read();
} catch (const Json::exception& error) {
  throw InputError(
      fmt::format("the results in {} are not as warplab grade wrote them: {}", folder.string(), error.what()));
}

}  // namespace warplab
