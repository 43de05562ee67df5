#include "grader/compile/whole_program.h"

#include <fmt/format.h>

#include "common/text.h"
#include "grader/base/demangle.h"
#include "grader/base/parallel.h"
#include "grader/compile/architecture.h"
#include "grader/compile/compile_hints.h"
#include "grader/compile/diagnostics.h"
#include "grader/compile/emulated/clang_checks.h"
#include "grader/compile/emulated/command_lines.h"
#include "grader/compile/emulated/respelling.h"
#include "grader/compile/emulated/unsupported.h"
#include "grader/compile/inspector.h"
#include "grader/compile/program_source.h"
#include "grader/compile/steps.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr double longest_compilation_seconds = 3600;

class WholeBuilder {
 public:
  WholeBuilder(const ProgramFiles& files, const Testbed& testbed, WholeProgram& program)
      : files_(files),
        testbed_(testbed),
        program_(program),
        with_clang_(program.device == Device::emulated &&
                    emulator_compiler(testbed.installation) == CudaCompiler::clang) {}

  void build() {
    if (with_clang_) prepare_for_clang();
    for (const std::string& file : files_.files) units_.push_back(compilation_of(name_in_source(file)));
    compile();
    if (program_.errors.empty() && program_.device == Device::emulated) collect_modules();
    if (program_.errors.empty()) link();
  }

 private:
  fs::path scratch(const std::string& name = "") const { return program_.build_folder->path(name); }

  void prepare_for_clang() {
    std::string all_text;
    for (const auto& [name, bytes] : program_.source.files) all_text += program_.source.text(name) + "\n";
    clang_flags_ = respelling_flags(program_.source, "", scratch());
    empty_headers_ = write_empty_headers(testbed_.installation, all_text, scratch("empty"));
    // The user's own header of that name is found first.
    for (const auto& entry : program_.source.files) {
      std::erase_if(empty_headers_, [&](const std::string& name) { return ("/" + entry.first).ends_with("/" + name); });
    }
  }

  Words user_flags() const {
    Words flags;
    for (const std::string& folder : files_.include_folders) flags.push_back("-I" + folder);
    for (const std::string& definition : files_.definitions) flags.push_back("-D" + definition);
    if (with_clang_) flags.push_back("-I" + scratch("empty").string());
    return flags;
  }

  Compilation compilation_of(const fs::path& file) {
    const Installation& installation = testbed_.installation;
    const fs::path folder = scratch(std::to_string(units_.size()));
    create_directory(folder);
    // There is no way to ask for these two, and they change nothing in a program that does not need them.
    const Words cuda_flags = user_flags() + Words{"--extended-lambda", "--expt-relaxed-constexpr"};
    if (file.extension() == ".cu" && program_.device == Device::emulated) {
      const CudaFile cuda_file{file, folder, cuda_flags, files_.architecture};
      Compilation compilation = emulated_compilation(testbed_, cuda_file, EmulatedFor::checking);
      if (files_.unoptimised == Unoptimised::too)
        unoptimised_[compilation.ptx] = unoptimised_compilation(testbed_, cuda_file);
      for (Words& command : compilation.commands) command = command + clang_flags_;
      return compilation;
    }
    Words line;
    if (file.extension() == ".cu") {
      line = Words{installation.nvcc} + architecture_flags(nvcc_architecture(testbed_, {}).name) + cuda_flags +
             installation.cuda_flags;
    } else if (with_clang_) {
      line = Words{installation.compiler, "-isystem", installation.root / "grader/emulator/include"} + user_flags() +
             (file.extension() == ".c" ? Words{"-gdwarf-4", "-x", "c"} : installation.cpp_flags);
    } else {
      line = Words{installation.nvcc} + user_flags() +
             (file.extension() == ".c" ? Words{"-Xcompiler=-gdwarf-4"} : installation.cuda_flags);
    }
    return {{line + Words{"-c", file, "-o", folder / "program.o"}}, folder / "program.o", {}};
  }

  Completed run_tool(const Words& line) const {
    Completed completed = run_to_end({line, "", {{"TMPDIR", scratch()}}}, testbed_.stop, longest_compilation_seconds);
    if (!completed.started() || !completed.status) throw GraderError(line.front() + " does not start, or does not end");
    return completed;
  }

  // nvcc's own standard is C++17, and some programs need it: NVIDIA's samples define a lerp, which C++20 has too.
  Completed run_compiler(Words line) const {
    Completed compiled = run_tool(line);
    if (compiled.succeeded()) return compiled;
    std::replace(line.begin(), line.end(), std::string("-std=c++20"), std::string("-std=c++17"));
    const Completed older = run_tool(line);
    return older.succeeded() ? older : compiled;
  }

  void compile() {
    std::vector<Words> commands;
    for (const Compilation& unit : units_) commands.insert(commands.end(), unit.commands.begin(), unit.commands.end());
    const std::size_t needed = commands.size();
    for (const auto& [ptx, compilation] : unoptimised_) commands.push_back(compilation.command + clang_flags_);
    std::vector<Completed> results(commands.size());
    for_each_parallel(commands.size(), testbed_.machine.cores,
                      [&](std::size_t index) { results[index] = run_compiler(commands[index]); });
    // Right code may need the optimiser, as for a constant in inline PTX.
    if (!std::all_of(results.begin() + needed, results.end(), std::mem_fn(&Completed::succeeded))) unoptimised_.clear();
    results.resize(needed);
    for (const Completed& compiled : results) {
      if (compiled.succeeded()) continue;
      Findings errors = compiler_errors({}, program_.source, compiled.output);
      if (const std::optional<Lack> lack = lack_behind(compiled.output)) give_up(*lack, errors);
      for (Finding& error : errors) {
        if (error.hint.empty()) error.hint = hint_for_compile_error(error);
      }
      add_new(program_.errors, errors);
    }
  }

  std::optional<Lack> lack_behind(std::string_view output) const {
    const char* const hint = "build it with nvcc -rdc=true, and run it on a GPU.";
    if (contains(output, "requires separate compilation mode") || contains(output, "only allowed on the compute_35"))
      return Lack{"exec cannot run a launch from inside a kernel", hint};
    if (files_.files.size() > 1 && contains(output, "Unresolved extern"))
      return Lack{"exec cannot run device code that uses another file's " +
                      demangle(std::string(between(between(output, "Unresolved extern", "\n"), "'", "'"))),
                  hint};
    return with_clang_ ? lack_in_compiling(testbed_.installation, program_.source, output, empty_headers_)
                       : std::nullopt;
  }

  [[noreturn]] void give_up(const Lack& lack, const Findings& errors) const {
    const std::optional<Place> place = program_.source.place(lack.location);
    throw lack.as_obstacle(place ? std::vector{*place} : errors.front().places);
  }

  void collect_modules() {
    for (const Compilation& unit : units_) {
      if (unit.ptx.empty()) continue;
      if (unit.caveat) program_.caveat = unit.caveat;
      if (with_clang_) {
        const Object host = read_object(*program_.build_folder, unit.object);
        add_new(program_.errors,
                errors_that_clang_misses(program_.source, host, read_kernels(program_.source, read_file(unit.ptx))));
        // clang registers no module for a file that has neither a kernel nor a variable.
        if (!host.symbols.contains("__cudaRegisterFatBinary")) continue;
      }
      // The compiler has named it after the user's file, whose name may not suit a list of paths.
      program_.ptx.push_back(unit.ptx.parent_path() / "program.ptx");
      fs::rename(unit.ptx, program_.ptx.back());
      if (!unoptimised_.empty()) program_.unoptimised_ptx.push_back(unoptimised_.at(unit.ptx).ptx);
    }
    if (!program_.ptx.empty()) return;
    // A program without device code may still ask about the card, which the emulator knows from the PTX.
    program_.ptx = {scratch("empty.ptx")};
    write_file(program_.ptx.back(), fmt::format(".version 7.0\n.target {}\n.address_size 64\n",
                                                files_.architecture.value_or(testbed_.machine.architecture)));
  }

  void link() {
    const Installation& installation = testbed_.installation;
    std::vector<fs::path> objects;
    for (const Compilation& unit : units_) objects.push_back(unit.object);
    // Programs often print their own name, or look for their data beside it.
    const fs::path executable = scratch("0") / fs::path(program_.source.main).stem().concat(".out");
    const Completed linked = run_tool(
        program_.device == Device::emulated
            ? whole_program_link_line(installation, objects, executable,
                                      {"-Wl,--wrap=__cudaPushCallConfiguration,-u,warplab_start_whole_program"})
            : Words{installation.nvcc, "-o", executable} + Words(objects.begin(), objects.end()));
    if (linked.succeeded()) {
      program_.executable = executable;
      return;
    }
    program_.errors = link_errors_in(linked.output);
    if (const std::optional<Lack> lack = lack_in_linking(installation, linked.output)) {
      const Lack on_gpu{"exec links no library but the CUDA runtime", "build it with nvcc, and name the library."};
      give_up(program_.device == Device::emulated ? *lack : on_gpu, program_.errors);
    }
  }

  Findings link_errors_in(std::string_view output) const {
    if (contains(output, "undefined reference to `main'"))
      return {{Kind::compile_error, "the program has no main", "for a lab's file, use warplab check LAB FILE."}};
    if (const std::string_view name = between(output, "multiple definition of `", "'"); !name.empty()) {
      return {{Kind::compile_error, to_utf8(name) + " is defined more than once",
               name == "main" ? "name the files of one program." : ""}};
    }
    Findings errors = linker_errors(program_.source, output);
    if (errors.empty()) throw GraderError("cannot link the program: " + to_utf8(trim(output).substr(0, 300)));
    return errors;
  }

  const ProgramFiles& files_;
  const Testbed& testbed_;
  WholeProgram& program_;
  bool with_clang_;
  Words clang_flags_;
  Words empty_headers_;
  std::vector<Compilation> units_;
  std::map<fs::path, UnoptimisedCompilation> unoptimised_;  // by the unit's usual PTX
};

}  // namespace

WholeProgram build_whole_program(const ProgramFiles& files, const Testbed& testbed, Device device) {
  WholeProgram program{read_program_source(files), device,
                       std::make_shared<const BuildFolder>(Lab{}, Source{}, testbed)};
  WholeBuilder(files, testbed, program).build();
  return program;
}

std::optional<Place> place_of(const WholeProgram& program, const std::vector<std::uint64_t>& addresses) {
  if (addresses.empty()) return std::nullopt;
  Words line{program.build_folder->installation().programs / "inspect", "lines", program.executable, ""};
  for (const std::uint64_t address : addresses) line.push_back(std::to_string(address));
  for (const auto& [address, path, number] : records_in<Listed::line>(program.build_folder->run_tool(line).output)) {
    if (std::optional<Place> place = program.source.place(path, leading_number(number))) return place;
  }
  return std::nullopt;
}

}  // namespace warplab
