#include "grader/config/course_rules.h"

#include <fmt/format.h>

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
  read("device_memory_mib", limits.device_memory_mib, 1, 1 << 20);
  read("threads", limits.threads, 32, 4096);
  read("printed_kib", limits.printed_kib, 1, 1024);
  read("file_mib", limits.file_mib, 1, 4096);
  read("host_ms", limits.host_ms, 1, 1'000'000);
  table.allow_only(names);
  return limits;
}

// It may be written as "sm_86", "compute_86", 86 or 8.6.
std::optional<std::string> read_architecture(const Table& table) {
  if (!table.has("architecture")) return std::nullopt;
  const std::vector<std::string> known =
      words("50 52 53 60 61 62 70 72 75 80 86 87 88 89 90 90a 100 100a 101 103 103a 110 120 120a 121");
  std::string name = lower_case(trim(table.written("architecture")));
  // TOML writes 8.6 with all the digits of the nearest double.
  if (contains(name, ".") && name.size() > 8 && name.find_first_not_of("0123456789.") == std::string::npos)
    name = fmt::format("{}", table.number("architecture"));
  for (const char* const part : {"compute", "sm", "_", "."}) name = replace_all(name, part, "");
  if (std::count(known.begin(), known.end(), name) == 0) {
    table.refuse("architecture", R"(must be the GPUs' compute capability, such as 8.6 or "sm_86"; )"
                                 "nvidia-smi --query-gpu=compute_cap --format=csv tells it");
  }
  // On a Hopper card files are compiled with its own instructions too.
  return "sm_" + (name == "90" ? "90a" : name);
}

ServerRules read_server(const Table& table) {
  table.allow_only({"url", "benches_per_hour", "hand_ins_per_hour", "freeze_minutes"});
  ServerRules server;
  server.benches_per_hour = table.integer("benches_per_hour", 0, 100'000, server.benches_per_hour);
  server.hand_ins_per_hour = table.integer("hand_ins_per_hour", 1, 100'000, server.hand_ins_per_hour);
  server.freeze_minutes = table.integer("freeze_minutes", 0, 1'000'000, server.freeze_minutes);
  if (!table.has("url")) return server;
  server.url = trim(table.text("url"));
  if (!starts_with_any(lower_case(*server.url), {"https://", "http://"}) || words(*server.url).size() != 1)
    table.refuse("url", R"(must be the server's address, such as "https://warplab.example.edu")");
  return server;
}

void change_size(Lab& lab, const Table& table) {
  const Table size = table.table("size");
  std::vector<std::string> names;
  for (auto& [name, value] : lab.settings.parameters.size) {
    names.push_back(name);
    value = size.integer(name, 1, std::max(largest_size, value), value);
  }
  size.allow_only(names);
  if (const auto objection = objection_to_size(lab)) table.refuse("size", *objection);
}

void change_lab(Lab& lab, const Table& table, const Scoring& scoring) {
  table.allow_only({"calls", "size", "reference", "trusted", "score", "deadline", "slowest_ms", "individual",
                    lab.cuda() ? "require_shared_memory" : "threads"});
  lab.settings.calls = table.integer("calls", 10, 100'000, lab.settings.calls);
  lab.settings.threads = table.integer("threads", 1, 256, lab.settings.threads);
  lab.settings.trusted = table.texts("trusted");
  lab.settings.scoring = read_scoring(table.table("score"), scoring);
  if (!lab.ranked) lab.settings.scoring.points_for_speed = 0;
  lab.settings.individual = table.boolean("individual", false);
  if (table.has("slowest_ms")) lab.settings.slowest_ms = table.number("slowest_ms");
  change_size(lab, table);
  if (table.boolean("require_shared_memory", false)) {
    if (lab.has_rule("no_shared_memory")) {
      table.refuse("require_shared_memory", "cannot hold in a lab that forbids shared memory");
    }
    lab.settings.rules.emplace_back("shared_memory");
  }
  if (table.has("reference")) {
    lab.settings.reference = lab.solutions / table.text("reference");
    if (!is_regular_file(lab.settings.reference))
      table.refuse("reference", "must name a file in solutions/" + lab.name);
  }
}

void keep_assigned(CourseRules& course, const Table& table) {
  if (!table.has("assigned")) return;
  const std::vector<std::string> assigned = table.texts("assigned");
  if (assigned.empty()) table.refuse("assigned", "must name at least one lab");
  for (const std::string& name : assigned) require_lab(table, "assigned", name, course.known_labs);
  std::erase_if(course.labs,
                [&](const Lab& lab) { return std::count(assigned.begin(), assigned.end(), lab.name) == 0; });
  std::erase_if(course.faults, [&](const LabFault& fault) {
    return std::find_first_of(assigned.begin(), assigned.end(), fault.names.begin(), fault.names.end()) ==
           assigned.end();
  });
}

}  // namespace

void require_lab(const Table& table, const std::string& key, const std::string& name,
                 const std::vector<std::string>& labs) {
  if (std::count(labs.begin(), labs.end(), name) == 0) {
    table.refuse(key, fmt::format("has '{}', which is no lab; did you mean '{}'?", name, nearest(name, labs)));
  }
}

CourseFile course_file(const Installation& installation, const std::optional<std::filesystem::path>& path) {
  if (!path && !installation.handed_out) return {};
  const std::filesystem::path file = path.value_or(installation.root / "course.toml");
  return {file, read_text(file)};
}

CourseRules read_course_rules(const Installation& installation, const Table& table) {
  table.allow_only({"title", "assigned", "time_zone", "encoding", "pseudonyms", "architecture", "score", "limits",
                    "labs", "extensions", "overrides", "slurm", "server"});
  CourseRules course{read_catalogue(installation), table.text("title", "warplab"),
                     read_scoring(table.table("score"), {})};
  course.architecture = read_architecture(table);
  course.server = read_server(table.table("server"));
  for (const LabFault& fault : course.faults)
    course.known_labs.insert(course.known_labs.end(), fault.names.begin(), fault.names.end());
  const Table labs = table.table("labs");
  for (Lab& lab : course.labs) {
    course.known_labs.push_back(lab.name);
    lab.settings.limits = read_limits(table.table("limits"));
    if (lab.cuda()) lab.settings.architecture = course.architecture;
    change_lab(lab, labs.table(lab.name), course.scoring);
  }
  labs.allow_only(course.known_labs);
  keep_assigned(course, table);
  if (course.labs.empty() && !course.faults.empty()) throw InputError(course.faults.front().cause);
  return course;
}

CourseRules load_course_rules(const Installation& installation, const std::optional<std::filesystem::path>& path) {
  const CourseFile file = course_file(installation, path);
  return read_course_rules(installation, Table::parse(file.text, file.name));
}

}  // namespace warplab
