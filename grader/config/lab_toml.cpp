#include "grader/config/lab_toml.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "common/text.h"
#include "grader/config/labs.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

// Where the problem does not compile, the launcher leaves what the compiler said.
const Problem* load_problem(const Installation& installation, const fs::path& folder) {
  for (const char* const name : {"judge.cpp", "call.cpp"}) {
    if (!exists(folder / name)) throw InputError((folder / name).string() + " is missing");
  }
  const fs::path log = installation.libraries / fmt::format("problem_{}.log", folder.filename().string());
  const fs::path path = judge_module(installation, folder);
  if (!exists(path) && exists(log)) throw InputError(std::string(trim(read_text(log))));
  void* const module = dlopen(path.c_str(), RTLD_NOW);
  const void* const problem = module == nullptr ? nullptr : dlsym(module, "warplab_problem");
  if (problem == nullptr) throw InputError(fmt::format("{}: {}", (folder / "judge.cpp").string(), dlerror()));
  return static_cast<const Problem*>(problem);
}

DeclaredRule read_declared_rule(const Table& table) {
  table.allow_only(
      {"text", "forbidden_instructions", "required_instructions", "forbidden_functions", "forbidden_headers"});
  const auto list = [&](const std::string& key) {
    std::vector<std::string> items = table.texts(key);
    if (std::count(items.begin(), items.end(), "") > 0) table.refuse(key, "holds an empty text");
    return items;
  };
  if (table.keys() == std::vector<std::string>{"text"})
    table.refuse("text", "needs a list of what is forbidden or required beside it");
  return {table.text("text"), list("forbidden_instructions"), list("required_instructions"),
          list("forbidden_functions"), list("forbidden_headers")};
}

std::map<std::string, DeclaredRule> read_declared_rules(const Table& table) {
  std::map<std::string, DeclaredRule> rules;
  for (const std::string& name : table.keys()) {
    if (std::count(cuda_rules.begin(), cuda_rules.end(), name) + std::count(cpu_rules.begin(), cpu_rules.end(), name) >
        0)
      table.refuse(name, "is the name of one of the kit's rules");
    rules.emplace(name, read_declared_rule(table.table(name)));
  }
  return rules;
}

void check_rule_names(const Lab& lab, const Table& table) {
  std::vector<std::string> known(cpu_rules.begin(), cpu_rules.end());
  if (lab.cuda()) known.assign(cuda_rules.begin(), cuda_rules.end());
  for (const auto& [name, rule] : lab.declared_rules) {
    known.push_back(name);
    if (lab.has_rule(name) && !lab.cuda() && !rule.forbidden_headers.empty())
      table.refuse("rules", fmt::format("has '{}', whose forbidden_headers hold only for device code", name));
  }
  for (const std::string& name : lab.settings.rules) {
    if (std::count(known.begin(), known.end(), name) == 0)
      table.refuse("rules", fmt::format("has '{}', which is no rule of such a lab; the choices are {}", name,
                                        join(known, ", ")));
  }
}

// A students' copy has no solutions, and a class's private files may lie on another machine.
void check_named_files(const Lab& lab, const Table& table) {
  if (!exists(lab.solutions)) return;
  const std::map<std::string, fs::path> files{{"plain", lab.plain},
                                              {"reference", lab.settings.reference},
                                              {"ceiling", lab.ceiling},
                                              {"peer", lab.peer.file},
                                              {"starter", lab.starter}};
  for (const auto& [key, file] : files) {
    if (!file.empty() && !exists(file)) table.refuse(key, fmt::format("names {}, which does not exist", file.string()));
  }
}

// Makes the cases once, so that a slip in them is not met in the middle of a class.
void check_judge(const Lab& lab, const Table& table) {
  const Problem& problem = *lab.problem;
  const std::string judge = lab.folder / "judge.cpp";
  if (problem.small_cases == nullptr || problem.ranked_cases == nullptr)
    throw InputError(judge + ": warplab_problem needs small_cases and ranked_cases");
  const auto check = [&](auto make_cases, const Parameters& parameters, const std::string& key) {
    try {
      const std::vector<Case> cases = make_cases(parameters, 0);
      if (cases.empty() && (lab.ranked || make_cases == problem.small_cases))
        throw std::logic_error("a list of cases is empty");
      for (const Case& each : cases) {
        if (each.call.buffer_count() == 0) throw std::logic_error(each.name + " has no buffer");
        for (const int index : each.call.indices_where(&Buffer::is_output)) {
          const Buffer& output = each.call.buffer(index);
          if (output.has_oracle() ? problem.oracle != nullptr : problem.verify != nullptr) continue;
          throw std::logic_error(fmt::format("warplab_problem has no {} to judge the output {}",
                                             output.has_oracle() ? "oracle" : "verify", output.name.view()));
        }
      }
    } catch (const std::out_of_range&) {
      table.refuse(key, "lacks a name that judge.cpp asks for");
    } catch (const std::logic_error& error) {
      throw InputError(fmt::format("{}: {}", judge, error.what()));
    }
  };
  check(problem.small_cases, lab.settings.parameters, "size");
  check(problem.ranked_cases, lab.settings.parameters, "size");
  if (!lab.explained_size.empty())
    check(problem.ranked_cases, {lab.explained_size, lab.settings.parameters.variants}, "explained_size");
  if (const auto objection = objection_to_size(lab)) table.refuse("size", *objection);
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

Lab declared_lab(const Installation& installation, const fs::path& folder, const Table& problem,
                 const std::string& name) {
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
      .declared_rules = read_declared_rules(problem.table("rules")),
      .problem = load_problem(installation, folder)};
  return {declaration,
          {.reference = installation.handed_out ? references / (name + ".o") : solutions / table.text("reference"),
           .rules = table.texts("rules"),
           .calls = ranked ? table.integer("calls", 10, 100'000) : 10,
           .parameters = read_parameters(table)}};
}

}  // namespace

Lab read_lab(const Installation& installation, const fs::path& folder, const Table& problem, const std::string& name) {
  if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos)
    problem.table("labs").refuse(name, "must be a name of small letters, digits and underscores");
  Lab lab = declared_lab(installation, folder, problem, name);
  const Table table = problem.table("labs").table(name);
  check_rule_names(lab, table);
  if (!installation.handed_out) check_named_files(lab, table);
  check_judge(lab, table);
  return lab;
}

}  // namespace warplab
