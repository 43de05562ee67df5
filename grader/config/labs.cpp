#include "grader/config/labs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/text.h"
#include "grader/config/installation.h"
#include "grader/config/lab_toml.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_case_bytes = 960 * mebibyte;

// Without a lab.toml that can be read, the labs are known only by their folder and their starters.
std::vector<std::string> likely_names(const fs::path& folder) {
  std::vector<std::string> names{folder.filename()};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string stem = entry.path().stem();
    const bool is_source = entry.path().extension() == ".cu" || entry.path().extension() == ".cpp";
    if (is_source && stem != "call" && !stem.starts_with("judge") && stem != names.front()) names.push_back(stem);
  }
  return names;
}

void add_labs_of(const fs::path& folder, const Installation& installation, Catalogue& catalogue) try {
  const Table problem = Table::read(folder / "lab.toml");
  problem.allow_only({"unit", "signatures", "rules", "labs"});
  if (problem.table("labs").keys().empty()) problem.refuse("labs", "must have a table for each lab, as in [labs.NAME]");
  for (const std::string& name : problem.table("labs").keys()) {
    try {
      for (const Lab& lab : catalogue.labs) {
        if (lab.name == name) problem.table("labs").refuse(name, "is already a lab of " + lab.folder.string());
      }
      catalogue.labs.push_back(read_lab(installation, folder, problem, name));
    } catch (const InputError& error) {
      catalogue.faults.push_back({{name}, error.what()});
    }
  }
} catch (const InputError& error) {
  catalogue.faults.push_back({likely_names(folder), error.what()});
}

}  // namespace

fs::path judge_module(const Installation& installation, const fs::path& problem_folder) {
  return installation.libraries / fmt::format("libjudge_{}.so", problem_folder.filename().string());
}

Catalogue read_catalogue(const Installation& installation) {
  std::set<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(installation.root / "labs")) {
    if (fs::exists(entry.path() / "lab.toml")) folders.insert(entry.path());
  }
  Catalogue catalogue;
  for (const fs::path& folder : folders) add_labs_of(folder, installation, catalogue);
  std::stable_sort(catalogue.labs.begin(), catalogue.labs.end(),
                   [](const Lab& left, const Lab& right) { return left.order < right.order; });
  return catalogue;
}

std::vector<Lab> load_labs(const Installation& installation) { return read_catalogue(installation).labs; }

const Lab& Catalogue::find(const std::string& name) const {
  const bool works =
      std::any_of(labs.begin(), labs.end(), [&](const Lab& lab) { return lab.name == lower_case(name); });
  for (const LabFault& fault : faults) {
    if (!works && std::count(fault.names.begin(), fault.names.end(), lower_case(name)) > 0)
      throw InputError(fault.cause);
  }
  return find_lab(labs, name);
}

std::string LabFault::notice() const { return fmt::format("the lab {} is left out: {}", names.front(), cause); }

const Lab& find_lab(const std::vector<Lab>& labs, const std::string& name) {
  std::vector<std::string> names;
  for (const Lab& lab : labs) {
    if (lab.name == lower_case(name)) return lab;
    names.push_back(lab.name);
  }
  throw InputError(fmt::format("there is no lab named '{}'; the labs are {}", name, join(names, ", ")));
}

Lab on_one_core(Lab lab) {
  lab.execution = Execution::cpu;
  lab.settings.threads = 1;
  lab.flags = {"-O3"};
  lab.starter.replace_extension(".cpp");
  return lab;
}

std::optional<std::string> objection_to_size(const Lab& lab) {
  for (const Case& ranked : lab.problem->ranked_cases(lab.settings.parameters, 0)) {
    std::size_t bytes = 0;
    for (int index = 0; index < ranked.call.buffer_count(); ++index) bytes += ranked.call.buffer(index).bytes();
    if (bytes > largest_case_bytes)
      return fmt::format("needs buffers of more than the limit of {} MiB", largest_case_bytes / mebibyte);
  }
  return std::nullopt;
}

std::vector<fs::path> sources_in(const fs::path& folder, const Lab& lab) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const fs::path& file = entry.path();
    if (file.extension() == lab.starter.extension()) files.push_back(file);
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace warplab
