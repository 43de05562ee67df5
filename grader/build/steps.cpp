#include "grader/build/steps.h"

#include <fmt/core.h>

#include "common/text.h"
#include "grader/build/diagnostics.h"
#include "grader/build/signatures.h"
#include "grader/kit/kit.h"

namespace warplab {

Words include_flags(const Lab& lab) { return {"-Ikit/labs/" + lab.folder.filename().string(), "-Ikit/common"}; }

std::filesystem::path caller_of(const Lab& lab) {
  return kit().libraries / fmt::format("libcall_{}.a", lab.folder.filename().string());
}

Completed link_runner(const Lab& lab, const Workshop& workshop, const std::string& name, const std::string& runner,
                      const Words& more) {
  const std::string library = kit().libraries / fmt::format("librunner_{}.a", runner);
  Words line{kit().compiler, "-o", name, name + ".o", "-Wl,--start-group", library, caller_of(lab), "-Wl,--end-group"};
  if (lab.threads > 1) line.emplace_back("-fopenmp");
  return workshop.run_tool(line + kit().link_flags + more);
}

Findings compile_errors(const Lab& lab, const Workshop& workshop, const Completed& compiled) {
  if (compiled.succeeded()) return {};
  if (!compiled.status) {
    return {{Kind::compile_error, fmt::format("compiling took more than the limit of {} s", Workshop::tool_seconds)}};
  }
  Findings errors = compiler_errors(lab, workshop.source(), compiled.output);
  explain_conflicts(lab, errors);
  return errors;
}

Findings link_errors(const Workshop& workshop, const Completed& linked) {
  if (linked.succeeded()) return {};
  Findings errors = linker_errors(workshop.source(), linked.output);
  if (errors.empty()) throw GraderError("cannot link the runner: " + to_utf8(trim(linked.output).substr(0, 300)));
  return errors;
}

}  // namespace warplab
