#include "grader/emulator/build.h"

#include <fmt/core.h>

#include "common/text.h"
#include "grader/build/lines.h"
#include "grader/build/rules.h"
#include "grader/build/steps.h"
#include "grader/emulator/rewrite.h"
#include "grader/emulator/symbol_table.h"
#include "grader/emulator/unsupported.h"
#include "grader/kit/kit.h"

namespace warplab {
namespace {

// -O0 keeps every load and every barrier. Without elision, a struct that a function returns is stored by a call that
// is instrumented. DWARF 5 makes addr2line give a header's line under the student's file name.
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

Findings compile(const Lab& lab, const Workshop& workshop, EmulatedFor use) {
  const Words compiler{kit().compiler, "-std=c++20", "-w", "-fno-pie"};
  Completed step = workshop.run_tool(compiler + include_flags(lab) +
                                     words("-E -ftrack-macro-expansion=0 -isystem kit/grader/emulator/include -include "
                                           "cuda_runtime.h -x c++ -o cuda.ii") +
                                     Words{"source/" + workshop.source().main});
  if (step.succeeded()) {
    write_file(workshop.path("host.ii"), rewrite_cuda(read_file(workshop.path("cuda.ii"))));
    step = workshop.run_tool(
        compiler + checked_flags +
        (use == EmulatedFor::tracing ? Words{"-fsanitize-coverage=trace-pc,trace-cmp"} : Words{}) +
        Words{use == EmulatedFor::debugging ? "-g2" : "-g1", "-pipe", "-c", "host.ii", "-o", "program.o"});
  }
  Findings errors = compile_errors(lab, workshop, step);
  if (!errors.empty()) throw_if_unsupported(workshop.source(), errors);
  for (Finding& error : errors) error.message = in_terms_of_cuda(error.message);
  return errors;
}

std::vector<Kernel> kernels_for_rules(const Source& source, const Object& object, const DeviceCode& code) {
  std::vector<Kernel> kernels;
  for (const KernelCode& kernel : code.kernels) {
    kernels.push_back({kernel.symbol});
    if (kernel.shared_use) kernels.back().shared_use = places_of(source, object, *kernel.shared_use);
  }
  return kernels;
}

Findings link(const Lab& lab, const Workshop& workshop, const Words& entry_points) {
  seal_object(
      workshop, "program", entry_points,
      words("--redefine-sym=memcpy=emu_memcpy --redefine-sym=memmove=emu_memmove --redefine-sym=memset=emu_memset"));
  // Sorting by alignment puts the device's variables together, away from all else.
  Findings errors =
      link_errors(workshop, link_runner(lab, workshop, "program", "emulated",
                                        kit().emulator_link_flags + Words{"-Wl,--sort-section=alignment"}));
  for (const Finding& error : errors) {
    if (error.message.starts_with("__tsan")) throw_unsupported("this atomic operation of the host's", error.places);
  }
  return errors;
}

}  // namespace

Build build_emulated(const Lab& lab, const Source& source, EmulatedFor use) {
  const auto workshop = std::make_shared<const Workshop>(lab, source);
  Build built{.errors = compile(lab, *workshop, use)};
  if (!built.errors.empty()) return built;
  const auto [object, entries] = read_compiled(lab, *workshop);
  if (!entries.findings.empty()) return {.errors = entries.findings};
  const std::set<std::string> sections = reachable_sections(object, entries.symbols);
  const DeviceCode code = read_device_code(source, object, sections);
  built.errors = code.errors;
  built.add(check_rules(lab, {source, object, sections, kernels_for_rules(source, object, code)}));
  if (built.errors.empty()) built.errors = link(lab, *workshop, entries.symbols);
  if (!built.errors.empty()) return built;
  built.program = Program{.workshop = workshop, .executable = workshop->path("program"), .emulated = true};
  write_file(workshop->path("symbols.txt"), symbol_table(object, code, built.program->executable));
  return built;
}

Program emulated_program(const Lab& lab, const Source& source, EmulatedFor use) {
  const Build built = build_emulated(lab, source, use);
  if (!built.program) throw GraderError("the emulator cannot build it: " + built.errors.front().message);
  return *built.program;
}

}  // namespace warplab
