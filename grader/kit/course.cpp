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
  table.allow_only({"calls", "size", "reference", lab.cuda ? "require_shared_memory" : "threads"});
  lab.calls = table.integer("calls", 10, 100'000, lab.calls);
  lab.threads = table.integer("threads", 1, 256, lab.threads);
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
  table.allow_only({"title", "score", "labs"});
  course.title = table.text("title", course.title);
  course.scoring = read_scoring(table.table("score"));
  const Table labs = table.table("labs");
  std::vector<std::string> names;
  for (Lab& lab : course.labs) {
    names.push_back(lab.name);
    change_lab(lab, labs.table(lab.name));
  }
  labs.allow_only(names);
  return course;
}

}  // namespace warplab
