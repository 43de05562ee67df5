#include "grader/config/course.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/config/toml_table.h"

namespace warplab {
namespace {

Scoring read_scoring(const Table& table, Scoring scoring) {
  std::vector<std::string> names{"place_bonus", "attempt"};
  const auto read = [&](const std::string& name, double& value) {
    names.push_back(name);
    value = table.number(name, value);
  };
  read("points", scoring.points);
  read("reference_bonus", scoring.reference_bonus);
  read("gpu_margin_percent", scoring.gpu_margin_percent);
  read("cpu_margin_percent", scoring.cpu_margin_percent);
  read("late_penalty_per_day", scoring.late_penalty_per_day);
  read("late_percent_per_day", scoring.late_percent_per_day);
  read("late_cap_percent", scoring.late_cap_percent);
  read("grace_minutes", scoring.grace_minutes);
  read("points_for_building", scoring.points_for_building);
  read("points_for_cases", scoring.points_for_cases);
  read("points_with_fault", scoring.points_with_fault);
  read("points_for_speed", scoring.points_for_speed);
  read("points_by_hand", scoring.points_by_hand);
  read("weight", scoring.weight);
  table.allow_only(names);
  if (table.has("place_bonus")) scoring.place_bonus = table.numbers("place_bonus");
  if (table.has("attempt")) {
    const std::string attempt = lower_case(table.text("attempt"));
    if (attempt != "best" && attempt != "latest") table.refuse("attempt", R"(must be "best" or "latest")");
    scoring.attempt = attempt == "best" ? Scoring::Attempt::best : Scoring::Attempt::latest;
  }
  if (std::max(scoring.points_for_building + scoring.points_for_cases, scoring.points_with_fault) > scoring.points) {
    table.refuse("points",
                 "must be at least points_for_building plus points_for_cases, and at least points_with_fault; "
                 "otherwise a wrong file could earn more than a right one");
  }
  return scoring;
}

Limits read_limits(const Table& table) {
  Limits limits;
  std::vector<std::string> names;
  const auto read = [&](const std::string& name, int& limit, int lowest, int highest) {
    names.push_back(name);
    limit = table.integer(name, lowest, highest, limit);
  };
  read("source_kib", limits.source_kib, 1, 1 << 16);
  read("compile_seconds", limits.compile_seconds, 1, 3600);
  read("compile_memory_mib", limits.compile_memory_mib, 512, 1 << 20);
  read("small_call_seconds", limits.small_call_seconds, 1, 3600);
  read("call_seconds", limits.call_seconds, 1, 3600);
  read("memory_mib", limits.memory_mib, 256, 1 << 20);
  read("threads", limits.threads, 32, 4096);
  read("printed_kib", limits.printed_kib, 1, 1024);
  read("file_mib", limits.file_mib, 1, 4096);
  read("host_ms", limits.host_ms, 1, 1'000'000);
  table.allow_only(names);
  return limits;
}

void change_size(Lab& lab, const Table& table) {
  const Table size = table.table("size");
  std::vector<std::string> names;
  for (auto& [name, value] : lab.parameters.size) {
    names.push_back(name);
    value = size.integer(name, 1, largest_size, value);
  }
  size.allow_only(names);
  if (const std::string objection = objection_to_size(lab); !objection.empty()) table.refuse("size", objection);
}

Moment read_deadline(const Table& table, const Course& course) {
  const Moment deadline = table.moment("deadline");
  if (!deadline.offset && course.time_zone.empty()) {
    table.refuse("deadline",
                 "needs an offset such as +01:00, or time_zone = \"Europe/Budapest\" at the top of the file");
  }
  return deadline;
}

void change_lab(Lab& lab, const Table& table, const Course& course) {
  table.allow_only({"calls", "size", "reference", "trusted", "score", "deadline", "slowest_ms", "individual",
                    lab.cuda() ? "require_shared_memory" : "threads"});
  lab.calls = table.integer("calls", 10, 100'000, lab.calls);
  lab.threads = table.integer("threads", 1, 256, lab.threads);
  lab.trusted = table.texts("trusted");
  lab.scoring = read_scoring(table.table("score"), course.scoring);
  if (!lab.ranked) lab.scoring.points_for_speed = 0;
  lab.individual = table.boolean("individual", false);
  if (table.has("deadline")) lab.deadline = read_deadline(table, course);
  if (table.has("slowest_ms")) lab.slowest_ms = table.number("slowest_ms");
  change_size(lab, table);
  if (table.boolean("require_shared_memory", false)) {
    if (std::count(lab.rules.begin(), lab.rules.end(), "no_shared_memory") != 0) {
      table.refuse("require_shared_memory", "cannot hold in a lab that forbids shared memory");
    }
    lab.rules.emplace_back("shared_memory");
  }
  if (table.has("reference")) {
    lab.reference = lab.solutions / table.text("reference");
    if (!is_regular_file(lab.reference)) table.refuse("reference", "must name a file in solutions/" + lab.name);
  }
}

void require_lab(const Table& table, const std::string& key, const std::string& name,
                 const std::vector<std::string>& labs) {
  if (std::count(labs.begin(), labs.end(), name) == 0) {
    table.refuse(key, fmt::format("has '{}', which is no lab; did you mean '{}'?", name, nearest(name, labs)));
  }
}

void read_exceptions(Course& course, const Table& table, const std::vector<std::string>& labs) {
  for (const Table& item : table.tables("extensions")) {
    item.allow_only({"student", "lab", "deadline"});
    if (item.has("lab")) require_lab(item, "lab", item.text("lab"), labs);
    course.extensions.push_back({item.text("student"), item.text("lab", ""), read_deadline(item, course)});
  }
  for (const Table& item : table.tables("overrides")) {
    item.allow_only({"student", "lab", "score", "reason"});
    require_lab(item, "lab", item.text("lab"), labs);
    course.overrides.push_back({item.text("student"), item.text("lab"), item.number("score"), item.text("reason")});
  }
}

void keep_assigned(Course& course, const Table& table, const std::vector<std::string>& labs) {
  if (!table.has("assigned")) return;
  const std::vector<std::string> assigned = table.texts("assigned");
  if (assigned.empty()) table.refuse("assigned", "must name at least one lab");
  for (const std::string& name : assigned) require_lab(table, "assigned", name, labs);
  std::erase_if(course.labs,
                [&](const Lab& lab) { return std::count(assigned.begin(), assigned.end(), lab.name) == 0; });
}

Cluster read_cluster(const Table& table) {
  table.allow_only({"options", "files_per_task", "tasks_at_once"});
  const Cluster usual;
  return {table.texts("options"), table.integer("files_per_task", 1, 100'000, usual.files_per_task),
          table.integer("tasks_at_once", 1, 1000, usual.tasks_at_once)};
}

}  // namespace

CourseFile course_file(const std::optional<std::filesystem::path>& path) {
  if (!path && !installation().handed_out) return {};
  const std::filesystem::path file = path.value_or(installation().root / "course.toml");
  return {file, read_text(file)};
}

Course parse_course(const CourseFile& file) {
  Course course;
  course.labs = load_labs();
  const Table table = Table::parse(file.text, file.name);
  table.allow_only({"title", "assigned", "time_zone", "encoding", "pseudonyms", "score", "limits", "labs", "extensions",
                    "overrides", "slurm"});
  course.title = table.text("title", course.title);
  course.time_zone = table.text("time_zone", "");
  if (table.has("time_zone") && !is_time_zone(course.time_zone)) {
    table.refuse("time_zone", "must be a zone of the package tzdata, such as Europe/Budapest");
  }
  if (table.has("encoding")) course.encoding = table.text("encoding");
  if (course.encoding && !is_encoding(*course.encoding))
    table.refuse("encoding", "must be a name that iconv -l lists, such as windows-1252");
  if (table.has("pseudonyms")) course.pseudonyms = table.boolean("pseudonyms", false);
  course.scoring = read_scoring(table.table("score"), {});
  course.slurm = read_cluster(table.table("slurm"));
  const Table labs = table.table("labs");
  std::vector<std::string> names;
  for (Lab& lab : course.labs) {
    names.push_back(lab.name);
    lab.limits = read_limits(table.table("limits"));
    change_lab(lab, labs.table(lab.name), course);
  }
  labs.allow_only(names);
  read_exceptions(course, table, names);
  keep_assigned(course, table, names);
  return course;
}

}  // namespace warplab
