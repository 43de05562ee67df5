#include "grader/compile/build.h"

#include "common/text.h"
#include "grader/compile/architecture.h"
#include "grader/compile/diagnostics.h"
#include "grader/compile/peer.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

Words compile_line(const Lab& lab, const Testbed& testbed) {
  return Words{lab.cuda() ? testbed.installation.nvcc : testbed.installation.compiler} + compile_flags(lab, testbed);
}

Completed compile(const Lab& lab, const BuildFolder& build_folder, const Words& compiler, const std::string& name) {
  return build_folder.run_tool(compiler + include_flags(lab) +
                               Words{"-c", "source/" + build_folder.source().main, "-o", name + ".o"});
}

Findings link_with_real_runtime(const Lab& lab, Program& program, Purpose purpose) {
  const BuildFolder& build_folder = *program.build_folder;
  Words libraries = build_folder.installation().cuda_link_flags;
  if (purpose == Purpose::peer) libraries = libraries + peer_link_flags(build_folder.installation(), lab.peer);
  program.executable = build_folder.path("direct");
  program.forwarded = false;
  return link_errors(build_folder, link_runner(lab, build_folder, "program", RunnerKind::cuda, libraries, "direct"));
}

// What the file has used, as a student would name it.
std::string call_missing_from_stand_in(std::string_view linker_output) {
  const std::string symbol = to_utf8(between(linker_output, "undefined reference to `", "'").substr(0, 100));
  if (contains(linker_output, "`__cudaRegisterManagedVar'")) return "a __managed__ variable";
  return symbol.ends_with("_v2") ? symbol.substr(0, symbol.size() - 3) : symbol;
}

Findings link(const Lab& lab, Program& program, Purpose purpose) {
  const BuildFolder& build_folder = *program.build_folder;
  if (!lab.cuda()) {
    const Words libraries = purpose == Purpose::peer ? peer_link_flags(build_folder.installation(), lab.peer) : Words{};
    return link_errors(build_folder, link_runner(lab, build_folder, "program", RunnerKind::host, libraries));
  }
  // An object file comes without the PTX that a GPU process needs.
  if (!lab.host_pointers() && purpose != Purpose::peer && !build_folder.source().main.ends_with(".o")) {
    const Completed linked = link_runner(lab, build_folder, "program", RunnerKind::stand_in, {});
    program.forwarded = link_errors(build_folder, linked).empty();
    if (program.forwarded) return {};
    program.unforwarded = call_missing_from_stand_in(linked.output);
  }
  return link_with_real_runtime(lab, program, purpose);
}

}  // namespace

void Build::add(const Findings& findings) {
  for (const Finding& finding : findings) {
    (finding.kind == Kind::missing_technique ? missing_techniques : errors).push_back(finding);
  }
}

Words compile_flags(const Lab& lab, const Testbed& testbed) {
  if (lab.cuda())
    return architecture_flags(nvcc_architecture(testbed, lab.settings.architecture).name) + lab.flags +
           testbed.installation.cuda_flags;
  return lab.flags + (lab.settings.threads > 1 ? Words{"-fopenmp"} : Words{}) + testbed.installation.cpp_flags;
}

Build build(const Lab& lab, const Source& source, const Testbed& testbed, Purpose purpose) {
  const auto build_folder = std::make_shared<const BuildFolder>(lab, source, testbed);
  Words compiler = compile_line(lab, testbed);
  if (lab.cuda()) compiler.emplace_back("--keep");  // leaves the PTX and the fat binary behind
  if (purpose == Purpose::peer) compiler = compiler + peer_include_flags(testbed.installation, lab.peer);
  Build built;
  if (source.main.ends_with(".o")) {
    write_file(build_folder->path("program.o"), source.files.at(source.main));
  } else {
    built.errors = compile_errors(lab, *build_folder, compile(lab, *build_folder, compiler, "program"));
  }
  Program program{build_folder, build_folder->path("program"), purpose == Purpose::peer ? lab.peer.slack : 0};
  if (lab.cuda()) program.ptx = build_folder->path("submission.ptx");
  if (built.errors.empty() && purpose == Purpose::submission) built.add(check_and_seal(lab, program));
  if (built.errors.empty()) built.errors = link(lab, program, purpose);
  if (built.errors.empty()) built.program = program;
  return built;
}

Program program_from(const Lab& lab, const Source& source, const Testbed& testbed, Purpose purpose) {
  const Build built = build(lab, source, testbed, purpose);
  if (!built.program) throw GraderError(source.name + " does not build: " + built.errors.front().message);
  return *built.program;
}

Program with_real_runtime(const Lab& lab, Program program) {
  const Findings errors = link_with_real_runtime(lab, program, Purpose::submission);
  if (!errors.empty()) throw GraderError("cannot link the CUDA runtime: " + errors.front().message);
  return program;
}

std::variant<SanitizedProgram, Finding> build_sanitized(const Lab& lab, const Program& plain, SanitizedFor use) {
  // An intrinsic's immediate may become a constant only by inlining or unrolling. The sanitizers' checks make loops and
  // functions larger, so the lab's own optimisation then needs wider limits to do the same.
  const Words optimised = words(
      "--param=max-completely-peeled-insns=20000 --param=max-peel-branches=2000 --param=max-inline-insns-single=5000 "
      "--param=max-inline-insns-auto=1000");
  std::vector<std::pair<Words, bool>> tries{
      {{"-O1"}, true}, {optimised, true}, {optimised + Words{"-fno-sanitize-address-use-after-scope"}, false}};
  if (use == SanitizedFor::debugging) tries.insert(tries.begin(), {{{"-O0"}, true}, {{"-Og"}, true}});
  const BuildFolder& build_folder = *plain.build_folder;
  Completed step;
  for (const auto& [optimisation, has_ubsan] : tries) {
    // Only when linked statically do the two write to one log. Without the macro, the same lines are compiled as for
    // the plain build.
    const Words sanitizers{has_ubsan ? "-fsanitize=address,undefined" : "-fsanitize=address", "-static-libasan",
                           "-static-libubsan"};
    step =
        compile(lab, build_folder,
                compile_line(lab, build_folder.testbed()) + optimisation + sanitizers + Words{"-U__SANITIZE_ADDRESS__"},
                "sanitized");
    if (!step.succeeded()) continue;
    seal_object(build_folder, "sanitized", plain.entry_points);
    step = link_runner(lab, build_folder, "sanitized", RunnerKind::host, sanitizers);
    if (step.succeeded()) return SanitizedProgram{{plain.build_folder, build_folder.path("sanitized")}, has_ubsan};
    // Unless the file itself is at fault, this machine lacks the sanitizers' libraries.
    if (linker_errors(build_folder.source(), step.output).empty())
      throw NoSanitizerLibraries("the sanitizers cannot be linked: " + to_utf8(trim(step.output).substr(0, 200)));
  }
  return compiler_errors(lab, build_folder.source(), step.output).front();
}

}  // namespace warplab
