#include "grader/compile/emulated/build.h"

#include <fmt/format.h>

#include "common/text.h"
#include "grader/compile/emulated/rewrite.h"
#include "grader/compile/emulated/symbol_table.h"
#include "grader/compile/emulated/unsupported.h"
#include "grader/compile/lines.h"
#include "grader/compile/rules.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

// -O0 keeps every load and every barrier. Without elision, a struct that a function returns is stored by a call that
// is instrumented.
const Words checked_flags = words(
    "-O0 -fsanitize=thread,alignment,bounds --param=tsan-instrument-func-entry-exit=0 "
    "--param=tsan-distinguish-volatile=1 -fno-elide-constructors -fno-builtin-memcpy -fno-builtin-memmove "
    "-fno-builtin-memset -fno-strict-aliasing -fwrapv -fno-omit-frame-pointer -fno-stack-protector "
    "-fcf-protection=none -fsigned-char "
    "-fno-gnu-unique -ffunction-sections -fdata-sections -gdwarf-4");

// The student has written a launch, not what the rewriter made of it.
std::string in_terms_of_cuda(const std::string& message) {
  if (contains(message, "emu::Configuration"))
    return "a launch takes <<<grid, block>>>, and then perhaps shared bytes and a stream";
  if (!contains(message, "call to '(emu::Launch<")) return message;
  return fmt::format("the launch's arguments do not fit the kernel\nwanted: ({})\ngiven:  ({})",
                     between(message, "void (*)(", ")>)"), replace_all(between(message, ">) (", ")'"), "&", ""));
}

Findings compile(const Lab& lab, const BuildFolder& build_folder, EmulatedFor use) {
  const Words compiler{build_folder.installation().compiler, "-std=c++20", "-w", "-fno-pie"};
  Completed step =
      build_folder.run_tool(compiler + include_flags(lab) +
                            words("-E -ftrack-macro-expansion=0 -isystem kit/grader/emulator/include -include "
                                  "cuda_runtime.h -x c++ -o cuda.ii") +
                            Words{"source/" + build_folder.source().main});
  if (step.succeeded()) {
    write_file(build_folder.path("host.ii"), rewrite_cuda(read_file(build_folder.path("cuda.ii"))));
    step = build_folder.run_tool(
        compiler + checked_flags +
        (use == EmulatedFor::tracing ? Words{"-fsanitize-coverage=trace-pc,trace-cmp"} : Words{}) +
        Words{use == EmulatedFor::debugging ? "-g2" : "-g1", "-pipe", "-c", "host.ii", "-o", "program.o"});
  }
  Findings errors = compile_errors(lab, build_folder, step);
  if (!errors.empty()) throw_if_unsupported(lab.kit_root(), build_folder.source(), errors);
  for (Finding& error : errors) error.message = in_terms_of_cuda(error.message);
  return errors;
}

std::vector<Kernel> kernels_for_rules(const Object& object, const DeviceCode& code) {
  std::vector<Kernel> kernels;
  for (const KernelCode& kernel : code.kernels) {
    kernels.push_back({kernel.symbol});
    if (kernel.shared_use) kernels.back().shared_use = places_of(object, *kernel.shared_use);
  }
  return kernels;
}

Findings link(const Lab& lab, const BuildFolder& build_folder, const Words& entry_points) {
  seal_object(
      build_folder, "program", entry_points,
      words("--redefine-sym=memcpy=emu_memcpy --redefine-sym=memmove=emu_memmove --redefine-sym=memset=emu_memset"));
  // Sorting by alignment puts the device's variables together, away from all else.
  Findings errors = link_errors(build_folder, link_runner(lab, build_folder, "program", RunnerKind::emulated,
                                                          build_folder.installation().emulator_link_flags +
                                                              Words{"-Wl,--sort-section=alignment"}));
  for (const Finding& error : errors) {
    if (error.message.starts_with("__tsan")) throw_unsupported("this atomic operation of the host's", error.places);
  }
  return errors;
}

}  // namespace

Build build_emulated(const Lab& lab, const Source& source, const Testbed& testbed, EmulatedFor use) {
  const auto build_folder = std::make_shared<const BuildFolder>(lab, source, testbed);
  Build built{.errors = compile(lab, *build_folder, use)};
  if (!built.errors.empty()) return built;
  const auto [object, entries] = read_compiled(lab, *build_folder);
  if (!entries.findings.empty()) return {.errors = entries.findings};
  const std::set<std::string> sections = reachable_sections(object, entries.symbols);
  const DeviceCode code = read_device_code(object, sections);
  built.errors = code.errors;
  built.add(check_rules(lab, {object, sections, kernels_for_rules(object, code)}));
  if (built.errors.empty()) built.errors = link(lab, *build_folder, entries.symbols);
  if (!built.errors.empty()) return built;
  built.program = Program{.build_folder = build_folder, .executable = build_folder->path("program"), .emulated = true};
  write_file(build_folder->path("symbols.txt"), symbol_table(object, code, built.program->executable));
  return built;
}

Program emulated_program(const Lab& lab, const Source& source, const Testbed& testbed, EmulatedFor use) {
  const Build built = build_emulated(lab, source, testbed, use);
  if (!built.program) throw GraderError("the emulator cannot build it: " + built.errors.front().message);
  return *built.program;
}

}  // namespace warplab
