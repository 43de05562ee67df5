#include "grader/config/labs.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "common/text.h"
#include "grader/config/installation.h"
#include "grader/config/toml_table.h"
#include "grader/model/verdict.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_case_bytes = 960 * mebibyte;

const Problem* load_problem(const fs::path& path) {
  void* const module = dlopen(path.c_str(), RTLD_NOW);
  const void* const problem = module == nullptr ? nullptr : dlsym(module, "warplab_problem");
  if (problem == nullptr) throw GraderError(dlerror());
  return static_cast<const Problem*>(problem);
}

std::map<std::string, int> read_size(const Table& table) {
  std::map<std::string, int> size;
  for (const std::string& key : table.keys()) size[key] = table.integer(key, 1, INT_MAX);
  return size;
}

Parameters read_parameters(const Table& table) {
  Parameters parameters{read_size(table.table("size")), {}};
  for (const double variant : table.numbers("variants")) parameters.variants.push_back(static_cast<int>(variant));
  return parameters;
}

Peer read_peer(const Table& table, const fs::path& yardsticks) {
  if (!table.has("peer")) return {};
  return {yardsticks / table.text("peer"), table.text("peer_needs", ""), table.text("peer_include_folder", ""),
          table.texts("peer_libraries"), table.number("peer_slack", 0)};
}

std::vector<Target> read_targets(const Table& table) {
  table.allow_only({"peer_without_tensor_cores", "peer", "ceiling"});
  std::vector<Target> targets;
  const auto add = [&](const std::string& key, Role against, bool without_tensor_cores) {
    if (table.has(key)) targets.push_back({against, table.number(key), without_tensor_cores});
  };
  add("peer_without_tensor_cores", Role::peer, true);
  add("peer", Role::peer, false);
  add("ceiling", Role::ceiling, false);
  return targets;
}

SweepPlan read_sweep(const Table& table) {
  table.allow_only({"shapes", "sizes"});
  SweepPlan plan{words(table.text("shapes", own_shape))};
  for (const double size : table.numbers("sizes")) plan.sizes.push_back(static_cast<int>(size));
  return plan;
}

Execution read_execution(const Table& table, const fs::path& starter) {
  const std::string pointers = table.text("pointers", "device");
  if (pointers != "device" && pointers != "host") table.refuse("pointers", R"(must be "device" or "host")");
  if (starter.extension() != ".cu") return Execution::cpu;
  return pointers == "host" ? Execution::gpu_host_pointers : Execution::gpu_device_pointers;
}

Lab read_lab(const Installation& installation, const fs::path& folder, const Table& problem, const std::string& name) {
  const Table table = problem.table("labs").table(name);
  table.allow_only({"order",
                    "title",
                    "starter",
                    "scaffold",
                    "flags",
                    "rules",
                    "cpu_features",
                    "size",
                    "variants",
                    "calls",
                    "plain",
                    "reference",
                    "ceiling",
                    "peer",
                    "peer_needs",
                    "peer_include_folder",
                    "peer_libraries",
                    "peer_slack",
                    "targets",
                    "pointers",
                    "optional_signatures",
                    "tensor_core_gain",
                    "ranked",
                    "explained_size",
                    "sweep"});
  const bool ranked = table.boolean("ranked", true);
  const fs::path starter = folder / table.text("starter");
  const fs::path solutions =
      exists(folder / "solutions") ? folder / "solutions" : installation.root / "solutions" / name;
  const fs::path yardsticks = folder / "yardsticks";
  const fs::path references = installation.root / "references";
  const LabDeclaration declaration{
      .name = name,
      .title = table.text("title"),
      .order = table.integer("order", 0, INT_MAX),
      .folder = folder,
      .starter = starter,
      .scaffold = table.text("scaffold", ""),
      .solutions = solutions,
      .plain = solutions / table.text("plain"),
      .ceiling = ranked ? yardsticks / table.text("ceiling") : fs::path(),
      .one_core = installation.handed_out ? references / (name + ".cpu.o") : yardsticks / "one_core.cpp",
      .tensor_core_gain = table.number("tensor_core_gain", 1),
      .peer = read_peer(table, yardsticks),
      .targets = read_targets(table.table("targets")),
      .signatures = problem.texts("signatures"),
      .optional_signatures = table.texts("optional_signatures"),
      .flags = words(table.text("flags")),
      .cpu_features = table.texts("cpu_features"),
      .execution = read_execution(table, starter),
      .ranked = ranked,
      .unit = problem.text("unit"),
      .explained_size = read_size(table.table("explained_size")),
      .sweep = read_sweep(table.table("sweep")),
      .problem = load_problem(judge_module(installation, folder))};
  return {declaration,
          {.reference = installation.handed_out ? references / (name + ".o") : solutions / table.text("reference"),
           .rules = table.texts("rules"),
           .calls = ranked ? table.integer("calls", 10, 100'000) : 10,
           .parameters = read_parameters(table)}};
}

}  // namespace

fs::path judge_module(const Installation& installation, const fs::path& problem_folder) {
  return installation.libraries / fmt::format("libjudge_{}.so", problem_folder.filename().string());
}

std::vector<Lab> load_labs(const Installation& installation) {
  std::vector<Lab> labs;
  for (const fs::directory_entry& entry : fs::directory_iterator(installation.root / "labs")) {
    const fs::path& folder = entry.path();
    if (!fs::exists(folder / "lab.toml")) continue;
    const Table problem = Table::read(folder / "lab.toml");
    problem.allow_only({"unit", "signatures", "labs"});
    for (const std::string& name : problem.table("labs").keys())
      labs.push_back(read_lab(installation, folder, problem, name));
  }
  std::sort(labs.begin(), labs.end(), [](const Lab& left, const Lab& right) { return left.order < right.order; });
  return labs;
}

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
