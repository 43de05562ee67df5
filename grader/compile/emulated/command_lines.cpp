#include "grader/compile/emulated/command_lines.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/compile/architecture.h"
#include "grader/compile/steps.h"
#include "grader/machine/clang.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

Compilation nvcc_compilation(const Testbed& testbed, const CudaFile& file, EmulatedFor use, Compilation compilation) {
  const Architecture architecture = nvcc_architecture(testbed, file.architecture);
  Words line = Words{testbed.installation.nvcc} + architecture_flags(architecture.name) + file.flags +
               testbed.installation.cuda_flags;
  if (use == EmulatedFor::debugging) {
    std::erase_if(line, [](const std::string& word) { return word == "-lineinfo" || word.starts_with("-O"); });
    line = line + Words{"-G", "-Xcompiler=-g2"};
  }
  // The machine code is never run. It is still made, since ptxas finds errors of its own.
  line = line + Words{"-Xptxas=-O0", "--keep", "--keep-dir", file.folder};
  compilation.commands = {line + Words{"-x", "cu", "-c", file.source, "-o", compilation.object}};
  compilation.caveat = architecture.caveat;
  return compilation;
}

// For both passes.
Words clang_line(const Clang& clang, const Installation& installation, const CudaFile& file) {
  Words line = Words{clang.program} + words("-x cuda -std=c++20 -nocudainc -nocudalib --cuda-path=/nonexistent") +
               // With this version, a launch becomes the same calls as nvcc makes of it.
               words("-Xclang -target-sdk-version=11.5") +
               // nvcc takes these with a warning.
               words("-w -Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal -Wno-non-pod-varargs") +
               // Faulty code stays as it was written, for the emulator to find the fault.
               words("-fno-strict-aliasing -fno-strict-return -fno-finite-loops -fno-delete-null-pointer-checks") +
               words("-fno-caret-diagnostics -fno-crash-diagnostics -nostdinc -nobuiltininc -include cuda_runtime.h") +
               Words{"-isystem", installation.root / "grader/emulator/include"};
  for (const std::string& folder : clang.include_folders) line = line + Words{"-isystem", folder};
  bool relaxed_constexpr = false;
  for (const std::string& flag : file.flags) {
    if (starts_with_any(flag, {"-I", "-D", "-U", "-O", "-std="}) && flag.size() > 2) line.push_back(flag);
    if (flag.ends_with("-fmad=false")) line.emplace_back("-ffp-contract=off");
    relaxed_constexpr |= flag.ends_with("-expt-relaxed-constexpr");
  }
  // By itself, clang lets a kernel call any constexpr function, such as std::min.
  return relaxed_constexpr ? line : line + words("-Xclang -fno-cuda-host-device-constexpr");
}

Words clang_device_flags(const Clang& clang, EmulatedFor use) {
  const char* const ptx_version = clang.version >= 18 ? "+ptx80" : clang.version >= 16 ? "+ptx78" : "+ptx75";
  const Words flags{"--cuda-device-only", "-S", "-Xclang", "-target-feature", "-Xclang", ptx_version};
  if (use == EmulatedFor::debugging) return flags + words("-O0 -g");
  // nvcc's -O is for the host alone. What two branches both do stays in each, or their barriers would become one.
  // Unrolling a loop of unknown length would fold a sum that was never set into a constant, and sinking the
  // load of one member would take a vector's load apart. A variable that a loop keeps in a register would be read by
  // threads that the source keeps away from it.
  return flags + words(
                     "-O3 -gline-directives-only -mllvm -hoist-common-insts=false -mllvm -sink-common-insts=false "
                     "-mllvm -unroll-runtime=false -mllvm "
                     "-instcombine-code-sinking=false -mllvm -disable-licm-promotion");
}

Words clang_host_flags(EmulatedFor use) {
  // The runner reads the PTX from its file, so this pass need not wait for the other. libdw needs the address ranges,
  // which clang gives a function that has nothing inlined only for profiling.
  // Unused constants are kept to tell the host's from the device's.
  return words(
             "--cuda-host-only -c -Xclang -fcuda-include-gpubinary -Xclang /dev/null -ffunction-sections "
             "-fdata-sections -fno-optimize-sibling-calls -fno-addrsig -fkeep-static-consts -gdwarf-4 "
             "-gdwarf-aranges") +
         words(use == EmulatedFor::debugging ? "-O0 -g -fstandalone-debug"
                                             : "-gline-tables-only -fdebug-info-for-profiling");
}

Compilation clang_compilation(const Testbed& testbed, const CudaFile& file, EmulatedFor use, Compilation compilation) {
  const std::optional<Clang>& clang = testbed.machine.clang;
  if (!clang) {
    throw CannotRun({Kind::unsupported,
                     fmt::format("the emulator needs the CUDA Toolkit, or clang {} or later", oldest_clang),
                     "sudo apt install clang",
                     {},
                     Severity::warning});
  }
  const Architecture architecture = clang_architecture(testbed, file.architecture, clang->version);
  const Words line = clang_line(*clang, testbed.installation, file) + Words{"--cuda-gpu-arch=" + architecture.name};
  compilation.commands = {line + clang_device_flags(*clang, use) + Words{file.source, "-o", compilation.ptx},
                          line + clang_host_flags(use) + Words{file.source, "-o", compilation.object}};
  compilation.caveat = architecture.caveat;
  return compilation;
}

}  // namespace

Compilation emulated_compilation(const Testbed& testbed, const CudaFile& file, EmulatedFor use) {
  // nvcc chooses the name of the PTX.
  const Compilation outputs{
      {}, file.folder / "program.o", file.folder / file.source.filename().replace_extension(".ptx")};
  const bool has_nvcc = emulator_compiler(testbed.installation) == CudaCompiler::nvcc;
  return has_nvcc ? nvcc_compilation(testbed, file, use, outputs) : clang_compilation(testbed, file, use, outputs);
}

UnoptimisedCompilation unoptimised_compilation(const Testbed& testbed, const CudaFile& file) {
  const Installation& installation = testbed.installation;
  const fs::path ptx = file.folder / "unoptimised.ptx";
  if (emulator_compiler(installation) == CudaCompiler::nvcc) {
    const Words line = Words{installation.nvcc} +
                       architecture_flags(nvcc_architecture(testbed, file.architecture).name) + file.flags +
                       installation.cuda_flags;
    return {line + Words{"-Xcicc=-O0", "-x", "cu", "--ptx", file.source, "-o", ptx}, ptx};
  }
  // Only the back end optimises. It keeps variables in registers, where the emulator follows what becomes of a value.
  const Words line = emulated_compilation(testbed, file, EmulatedFor::checking).commands.front();
  return {line + Words{"-Xclang", "-disable-llvm-passes", "-o", ptx}, ptx};
}

std::vector<fs::path> emulator_libraries(const Installation& installation) {
  return {runner_library(installation, emulated_runner(installation)), engine_library(installation)};
}

Words whole_program_link_line(const Installation& installation, const std::vector<fs::path>& objects,
                              const fs::path& executable, const Words& more) {
  const std::vector<fs::path> libraries = emulator_libraries(installation);
  return Words{installation.compiler, "-o", executable} + Words(objects.begin(), objects.end()) +
         Words{"-Wl,--start-group"} + Words(libraries.begin(), libraries.end()) +
         words("-Wl,--end-group -no-pie -pthread -Wl,--gc-sections") + more;
}

std::map<std::string, std::string> emulator_environment(const Installation& installation,
                                                        const std::vector<fs::path>& ptx) {
  Words libraries{installation.root / "common/",
                  installation.root / "grader/",
                  "/usr/include/",
                  "/include/c++/",
                  "/lib/gcc/",
                  "/lib/clang/"};
  if (installation.has_toolkit()) {
    std::error_code absent;
    for (const fs::path& folder : {installation.nvcc_folder, fs::weakly_canonical(installation.nvcc_folder, absent)}) {
      for (const char* const part : {"bin/../", "include/", "targets/"})
        libraries.push_back(folder.parent_path() / part);
    }
  }
  return {{"WARPLAB_PTX", join(Words(ptx.begin(), ptx.end()), ":")}, {"WARPLAB_LIBRARY_PATHS", join(libraries, ":")}};
}

}  // namespace warplab
