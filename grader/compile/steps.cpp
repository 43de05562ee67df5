#include "grader/compile/steps.h"

#include <fmt/core.h>

#include "common/text.h"
#include "grader/compile/diagnostics.h"
#include "grader/config/installation.h"

namespace warplab {

Words include_flags(const Lab& lab) { return {"-Ikit/labs/" + lab.folder.filename().string(), "-Ikit/common"}; }

std::filesystem::path caller_of(const Lab& lab) {
  return installation().libraries / fmt::format("libcall_{}.a", lab.folder.filename().string());
}

std::filesystem::path runner_library(const std::string& runner) {
  return installation().libraries / fmt::format("librunner_{}.a", runner);
}

Compiled read_compiled(const Lab& lab, const BuildFolder& build_folder) {
  Compiled compiled{read_object(build_folder, build_folder.path("program.o")), {}};
  compiled.entries =
      find_entry_points(lab, build_folder.source(), compiled.object, read_object(build_folder, caller_of(lab)));
  return compiled;
}

void seal_object(const BuildFolder& build_folder, const std::string& name, const Words& entry_points,
                 const Words& more) {
  Words line{"objcopy", "--remove-section=.group"};
  for (const std::string& symbol : entry_points) line.push_back("--keep-global-symbol=" + symbol);
  build_folder.output_of(line + more + Words{name + ".o"});
}

Completed link_runner(const Lab& lab, const BuildFolder& build_folder, const std::string& name,
                      const std::string& runner, const Words& more) {
  const std::string library = runner_library(runner);
  Words line{installation().compiler, "-o",    name,           name + ".o",
             "-Wl,--start-group",     library, caller_of(lab), "-Wl,--end-group"};
  if (lab.threads > 1) line.emplace_back("-fopenmp");
  return build_folder.run_tool(line + installation().link_flags + more);
}

Findings compile_errors(const Lab& lab, const BuildFolder& build_folder, const Completed& compiled) {
  if (compiled.succeeded()) return {};
  Findings errors = compiler_errors(lab, build_folder.source(), compiled.output);
  explain_conflicts(lab, errors);
  return errors;
}

Findings link_errors(const BuildFolder& build_folder, const Completed& linked) {
  if (linked.succeeded()) return {};
  Findings errors = linker_errors(build_folder.source(), linked.output);
  if (errors.empty()) throw GraderError("cannot link the runner: " + to_utf8(trim(linked.output).substr(0, 300)));
  return errors;
}

}  // namespace warplab
