#include "grader/compile/emulated/build.h"

#include <future>

#include "common/text.h"
#include "grader/compile/emulated/clang_checks.h"
#include "grader/compile/emulated/respelling.h"
#include "grader/compile/emulated/unsupported.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

// Returns the first that fails, or else the last.
Completed run_side_by_side(const BuildFolder& build_folder, const std::vector<Words>& commands,
                           const Words& more = {}) {
  std::vector<std::future<Completed>> running;
  running.reserve(commands.size());
  for (const Words& command : commands)
    running.push_back(std::async(std::launch::async, [&] { return build_folder.run_tool(command + more); }));
  Completed completed;
  for (std::future<Completed>& one : running) {
    completed = one.get();
    if (!completed.succeeded()) break;
  }
  return completed;
}

[[noreturn]] void give_up(const Lack& lack, const Source& source, const Findings& errors) {
  const std::optional<Place> place = source.place(lack.location);
  throw lack.as_obstacle(place ? std::vector{*place} : errors.front().places);
}

CudaFile file_of(const Lab& lab, const Source& source) {
  return {"source/" + source.main, ".", lab.flags + include_flags(lab), lab.settings.architecture};
}

Words flags_for_clang(const BuildFolder& build_folder) {
  return Words{"-Iempty"} + respelling_flags(build_folder.source(), "source", build_folder.path());
}

// A lab ignores main, so it may use what only the toolkit has. These make it a template, which is then never parsed.
Words without_main() {
  return {"-fdelayed-template-parsing", "-Dmain=__before_main(); template <class> int __ignored_main"};
}

Findings compile_with_clang(const Lab& lab, const BuildFolder& build_folder, const Compilation& compilation) {
  const Source& source = build_folder.source();
  const Installation& installation = build_folder.installation();
  std::string all_text;
  for (const auto& [name, bytes] : source.files) all_text += source.text(name) + "\n";
  const Words flags = flags_for_clang(build_folder);
  Words empty_headers = write_empty_headers(installation, all_text, build_folder.path("empty"));
  std::erase_if(empty_headers, [&](const std::string& name) { return source.files.contains(name); });
  Completed compiled = run_side_by_side(build_folder, compilation.commands, flags);
  if (!compiled.succeeded() && contains(all_text, "main") &&
      lack_in_compiling(installation, source, compiled.output, empty_headers))
    compiled = run_side_by_side(build_folder, compilation.commands, flags + without_main());
  Findings errors = compile_errors(lab, build_folder, compiled);
  if (errors.empty()) return {};
  if (const auto lack = lack_in_compiling(installation, source, compiled.output, empty_headers))
    give_up(*lack, source, errors);
  return errors;
}

Findings compile(const Lab& lab, const Program& program, const Compilation& compilation, EmulatedFor use) {
  const BuildFolder& build_folder = *program.build_folder;
  if (emulator_compiler(build_folder.installation()) == CudaCompiler::nvcc)
    return compile_errors(lab, build_folder, run_side_by_side(build_folder, compilation.commands));
  Findings errors = compile_with_clang(lab, build_folder, compilation);
  // Unoptimised code also names constants whose values alone it needs.
  if (!errors.empty() || use == EmulatedFor::debugging) return errors;
  return errors_that_clang_misses(build_folder.source(), read_object(build_folder, build_folder.path("program.o")),
                                  read_kernels(build_folder.source(), read_file(program.ptx)));
}

Findings link(const Lab& lab, Program& program) {
  const BuildFolder& build_folder = *program.build_folder;
  program.executable = build_folder.path("emulated");
  program.emulated = true;
  const Completed linked =
      link_runner(lab, build_folder, "program", emulated_runner(build_folder.installation()), {}, "emulated");
  Findings errors = link_errors(build_folder, linked);
  if (errors.empty()) return {};
  if (const auto lack = lack_in_linking(build_folder.installation(), linked.output))
    give_up(*lack, build_folder.source(), errors);
  return errors;
}

}  // namespace

Build build_emulated(const Lab& lab, const Source& source, const Testbed& testbed, EmulatedFor use) {
  const auto build_folder = std::make_shared<const BuildFolder>(lab, source, testbed);
  const Compilation compilation = emulated_compilation(testbed, file_of(lab, source), use);
  Program program{.build_folder = build_folder,
                  .executable = {},
                  .ptx = build_folder->path(compilation.ptx.filename()),
                  .caveat = compilation.caveat};
  Build built{.errors = compile(lab, program, compilation, use)};
  if (built.errors.empty()) built.add(check_and_seal(lab, program));
  if (built.errors.empty()) built.errors = link(lab, program);
  if (built.errors.empty()) built.program = program;
  return built;
}

Program emulated_program(const Lab& lab, const Source& source, const Testbed& testbed, EmulatedFor use) {
  const Build built = build_emulated(lab, source, testbed, use);
  if (!built.program) throw GraderError("the emulator cannot build it: " + built.errors.front().message);
  return *built.program;
}

Program linked_for_emulator(const Lab& lab, const Program& native) {
  Build built;
  if (emulator_compiler(native.testbed().installation) == CudaCompiler::clang) {
    built = build_emulated(lab, native.build_folder->source(), native.testbed());
  } else {
    built.program = Program{
        .build_folder = native.build_folder, .executable = {}, .tensor_cores = native.tensor_cores, .ptx = native.ptx};
    built.errors = link(lab, *built.program);
  }
  // It has been built once, so the fault is not the student's.
  if (!built.errors.empty())
    throw Lack{"the emulator cannot build this file: " + built.errors.front().message, ""}.as_obstacle(
        built.errors.front().places);
  built.program->block_shape = native.block_shape;
  built.program->identical_source = native.identical_source;
  return *built.program;
}

std::optional<Program> with_unoptimised_ptx(const Lab& lab, Program program) try {
  const BuildFolder& build_folder = *program.build_folder;
  const auto [command, ptx] = unoptimised_compilation(program.testbed(), file_of(lab, build_folder.source()));
  const bool with_clang = emulator_compiler(build_folder.installation()) == CudaCompiler::clang;
  const Words line = with_clang ? command + flags_for_clang(build_folder) : command;
  const bool compiled = build_folder.run_tool(line).succeeded() ||
                        (with_clang && build_folder.run_tool(line + without_main()).succeeded());
  program.ptx = build_folder.path(ptx.filename());
  return compiled ? std::optional(program) : std::nullopt;
} catch (const ToolStopped&) {
  return std::nullopt;
}

std::map<std::string, std::string> environment_of(const Program& program) {
  if (!program.emulated) return {};
  auto environment = emulator_environment(program.testbed().installation, {program.ptx});
  // The names that the kit's headers have in a build folder.
  environment["WARPLAB_LIBRARY_PATHS"] += ":kit/common/:kit/labs/";
  return environment;
}

}  // namespace warplab
