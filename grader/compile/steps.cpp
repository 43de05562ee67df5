#include "grader/compile/steps.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/base/demangle.h"
#include "grader/compile/compile_hints.h"
#include "grader/compile/diagnostics.h"
#include "grader/compile/forbidden_calls.h"
#include "grader/compile/rules.h"
#include "grader/compile/tampering.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

// Whether the object needs a symbol from elsewhere whose demangled name passes the test.
bool imports_any(const Object& object, bool (*test)(const std::string&)) {
  return std::any_of(object.symbols.begin(), object.symbols.end(), [&](const auto& entry) {
    const auto& [name, symbol] = entry;
    return symbol.section.empty() && test(demangle(name));
  });
}

// A graph brings streams of its own, and so does each host thread.
bool can_make_streams(const std::string& function) {
  return starts_thread(function) ||
         starts_with_any(function, {"cudaStreamCreate", "cudaGraph", "cudaGetDriverEntryPoint", "cudaExecutionCtx"});
}

// The linker misses a part of the grader, and it is not the student's object that asks for one.
bool own_libraries_lack_symbol(const BuildFolder& build_folder, const Completed& linked) {
  return contains(linked.output, "undefined reference to `warplab::") &&
         !imports_any(read_object(build_folder, build_folder.path("program.o")),
                      [](const std::string& name) { return name.starts_with("warplab::"); });
}

}  // namespace

Words include_flags(const Lab& lab) { return {"-Ikit/labs/" + lab.folder.filename().string(), "-Ikit/common"}; }

std::filesystem::path caller_of(const Installation& installation, const Lab& lab) {
  return installation.libraries / fmt::format("libcall_{}.a", lab.folder.filename().string());
}

RunnerKind emulated_runner(const Installation& installation) {
  return emulator_compiler(installation) == CudaCompiler::nvcc ? RunnerKind::emulated_nvcc : RunnerKind::emulated;
}

std::filesystem::path runner_library(const Installation& installation, RunnerKind runner) {
  constexpr std::array names{"host", "cuda", "stand_in", "emulated", "emulated_nvcc"};
  return installation.libraries / fmt::format("librunner_{}.a", names.at(static_cast<std::size_t>(runner)));
}

std::filesystem::path engine_library(const Installation& installation) {
  return installation.libraries / "libemulator.a";
}

Compiled read_compiled(const Lab& lab, const BuildFolder& build_folder) {
  Compiled compiled{read_object(build_folder, build_folder.path("program.o")), {}};
  compiled.entries =
      find_entry_points(lab, compiled.object, read_object(build_folder, caller_of(build_folder.installation(), lab)));
  return compiled;
}

void seal_object(const BuildFolder& build_folder, const std::string& name, const Words& entry_points) {
  Words line{"objcopy", "--remove-section=.group"};
  for (const std::string& symbol : entry_points) line.push_back("--keep-global-symbol=" + symbol);
  build_folder.output_of(line + Words{name + ".o"});
}

Findings check_and_seal(const Lab& lab, Program& program) {
  const BuildFolder& build_folder = *program.build_folder;
  const auto [object, entries] = read_compiled(lab, build_folder);
  if (!entries.findings.empty()) return entries.findings;
  const std::vector<Kernel> kernels = read_kernels(build_folder.source(), lab.cuda() ? read_file(program.ptx) : "");
  program.tensor_cores =
      std::any_of(kernels.begin(), kernels.end(), [](const Kernel& kernel) { return kernel.tensor_cores; });
  program.one_stream = !imports_any(object, can_make_streams);
  Findings findings = check_rules(lab, {object, reachable_sections(object, entries.symbols), kernels});
  for (const Finding& finding : find_tampering(lab, object)) findings.push_back(finding);
  program.entry_points = entries.symbols;
  seal_object(build_folder, "program", program.entry_points);
  return findings;
}

Completed link_runner(const Lab& lab, const BuildFolder& build_folder, const std::string& name, RunnerKind runner,
                      const Words& more, const std::optional<std::string>& executable) {
  const Installation& installation = build_folder.installation();
  Words libraries{runner_library(installation, runner), caller_of(installation, lab)};
  if (runner == RunnerKind::emulated || runner == RunnerKind::emulated_nvcc)
    libraries.push_back(engine_library(installation));
  Words line = Words{installation.compiler, "-o", executable.value_or(name), name + ".o", "-Wl,--start-group"} +
               libraries + Words{"-Wl,--end-group"};
  if (lab.settings.threads > 1) line.emplace_back("-fopenmp");
  return build_folder.run_tool(line + installation.link_flags + more);
}

Findings compile_errors(const Lab& lab, const BuildFolder& build_folder, const Completed& compiled) {
  if (compiled.succeeded()) return {};
  Findings errors = compiler_errors(lab, build_folder.source(), compiled.output);
  explain_conflicts(lab, errors);
  for (Finding& error : errors) {
    if (error.hint.empty()) error.hint = hint_for_compile_error(error);
  }
  return errors;
}

Findings link_errors(const BuildFolder& build_folder, const Completed& linked) {
  if (linked.succeeded()) return {};
  Findings errors = linker_errors(build_folder.source(), linked.output);
  if (errors.empty() || own_libraries_lack_symbol(build_folder, linked))
    throw GraderError("cannot link the runner: " + to_utf8(trim(linked.output).substr(0, 300)));
  return errors;
}

}  // namespace warplab
