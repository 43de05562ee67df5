#include "grader/build/build.h"

#include <fmt/core.h>

#include "common/text.h"
#include "grader/build/diagnostics.h"
#include "grader/build/rules.h"
#include "grader/build/signatures.h"
#include "grader/kit/kit.h"

namespace warplab {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

std::filesystem::path caller_of(const Lab& lab) {
  return kit().libraries / fmt::format("libcall_{}.a", lab.folder.filename().string());
}

Completed compile(const Lab& lab, const Workshop& workshop, const Words& compiler, const std::string& name) {
  const Words includes{"-Ikit/labs/" + lab.folder.filename().string(), "-Ikit/common"};
  return workshop.run_tool(compiler + includes + Words{"-c", "source/" + workshop.source().main, "-o", name + ".o"});
}

Completed link(const Lab& lab, const Workshop& workshop, const std::string& name, const Words& more) {
  const std::string runner = kit().libraries / (lab.cuda ? "librunner_cuda.a" : "librunner_host.a");
  Words line{kit().compiler, "-o", name, name + ".o", "-Wl,--start-group", runner, caller_of(lab), "-Wl,--end-group"};
  if (lab.threads > 1) line.emplace_back("-fopenmp");
  return workshop.run_tool(line + kit().link_flags + (lab.cuda ? kit().cuda_link_flags : Words{}) + more);
}

Findings compile_submission(const Lab& lab, const Workshop& workshop, const Machine& machine) {
  // --keep leaves the PTX behind.
  const Completed compiled =
      compile(lab, workshop, compile_line(lab, machine) + (lab.cuda ? Words{"--keep"} : Words{}), "program");
  if (compiled.succeeded()) return {};
  if (!compiled.status) {
    return {{Kind::compile_error, fmt::format("compiling took more than the limit of {} s", Workshop::tool_seconds)}};
  }
  Findings errors = compiler_errors(lab, workshop.source(), compiled.output);
  explain_conflicts(lab, errors);
  return errors;
}

Findings inspect(const Lab& lab, const Workshop& workshop) {
  const Object object = read_object(workshop.path("program.o"));
  const EntryPoints entries = find_entry_points(lab, workshop.source(), object, read_object(caller_of(lab)));
  if (!entries.findings.empty()) return entries.findings;
  const std::string ptx = lab.cuda ? read_file(workshop.path("submission.ptx")) : "";
  return check_rules(lab, {workshop.source(), object, reachable_sections(object, entries.symbols), read_kernels(ptx)});
}

Findings link_submission(const Lab& lab, const Workshop& workshop, Purpose purpose) {
  Words libraries;
  for (const std::string& library : lab.peer_libraries) {
    if (purpose == Purpose::peer) libraries.push_back("-l" + library);
  }
  const Completed linked = link(lab, workshop, "program", libraries);
  if (linked.succeeded()) return {};
  Findings errors = linker_errors(workshop.source(), linked.output);
  if (errors.empty()) throw GraderError("cannot link the runner: " + to_utf8(trim(linked.output).substr(0, 300)));
  return errors;
}

}  // namespace

Words compile_line(const Lab& lab, const Machine& machine) {
  if (lab.cuda) return Words{kit().nvcc, "-arch=" + machine.architecture} + lab.flags + kit().cuda_flags;
  return Words{kit().compiler} + lab.flags + (lab.threads > 1 ? Words{"-fopenmp"} : Words{}) + kit().cpp_flags;
}

Build build(const Lab& lab, const Source& source, const Machine& machine, Purpose purpose) {
  const auto workshop = std::make_shared<const Workshop>(source);
  Build built{.errors = compile_submission(lab, *workshop, machine)};
  if (built.errors.empty() && purpose == Purpose::submission) {
    for (const Finding& finding : inspect(lab, *workshop)) {
      (finding.kind == Kind::missing_technique ? built.missing_techniques : built.errors).push_back(finding);
    }
  }
  if (built.errors.empty()) built.errors = link_submission(lab, *workshop, purpose);
  if (built.errors.empty()) built.program = Program{workshop, workshop->path("program")};
  return built;
}

Program build_sanitized(const Lab& lab, const Program& plain) {
  // Only when linked statically do the two write to one log.
  const Words sanitizers{"-fsanitize=address,undefined", "-static-libasan", "-static-libubsan"};
  const Workshop& workshop = *plain.workshop;
  Completed step = compile(lab, workshop, compile_line(lab, {}) + Words{"-O1"} + sanitizers, "sanitized");
  if (step.succeeded()) step = link(lab, workshop, "sanitized", sanitizers);
  if (!step.succeeded())
    throw GraderError("the file does not build with it: " + to_utf8(trim(step.output).substr(0, 200)));
  return {plain.workshop, workshop.path("sanitized")};
}

}  // namespace warplab
