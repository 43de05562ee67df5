#include "grader/kit/course.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/files.h"
#include "grader/kit/labs.h"
#include "grader/kit/table.h"

namespace warplab {
namespace {

constexpr int largest_size = 1 << 26;
constexpr std::size_t largest_case_bytes = 960 * mebibyte;

Scoring read_scoring(const Table& table) {
  table.allow_only({"points", "place_bonus", "reference_bonus", "gpu_margin_percent", "cpu_margin_percent"});
  const Scoring usual;
  return {table.number("points", usual.points),
          table.has("place_bonus") ? table.numbers("place_bonus") : usual.place_bonus,
          table.number("reference_bonus", usual.reference_bonus),
          table.number("gpu_margin_percent", usual.gpu_margin_percent),
          table.number("cpu_margin_percent", usual.cpu_margin_percent)};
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
  for (const Case& ranked : lab.problem->ranked_cases(lab.parameters, 0)) {
    std::size_t bytes = 0;
    for (int index = 0; index < ranked.call.buffer_count(); ++index) bytes += ranked.call.buffer(index).bytes();
    if (bytes > largest_case_bytes) {
      table.refuse("size",
                   fmt::format("needs buffers of more than the limit of {} MiB", largest_case_bytes / mebibyte));
    }
  }
}

void change_lab(Lab& lab, const Table& table) {
  table.allow_only({"calls", "size", "reference", "trusted", lab.cuda ? "require_shared_memory" : "threads"});
  lab.calls = table.integer("calls", 10, 100'000, lab.calls);
  lab.threads = table.integer("threads", 1, 256, lab.threads);
  lab.trusted = table.texts("trusted");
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

}  // namespace

Course load_course(const std::optional<std::filesystem::path>& path) {
  Course course;
  course.labs = load_labs();
  if (!path) return course;
  const Table table = Table::read(*path);
  table.allow_only({"title", "score", "limits", "labs"});
  course.title = table.text("title", course.title);
  course.scoring = read_scoring(table.table("score"));
  const Table labs = table.table("labs");
  std::vector<std::string> names;
  for (Lab& lab : course.labs) {
    names.push_back(lab.name);
    lab.limits = read_limits(table.table("limits"));
    change_lab(lab, labs.table(lab.name));
  }
  labs.allow_only(names);
  return course;
}

}  // namespace warplab
