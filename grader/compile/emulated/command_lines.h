// How a CUDA file is compiled and linked for the emulator. Nothing here knows of labs, so it serves whole programs too.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/machine/testbed.h"

namespace warplab {

// For debugging, the device code is not optimised, and its PTX has DWARF sections.
enum class EmulatedFor { checking, debugging };

struct CudaFile {
  std::filesystem::path source;
  std::filesystem::path folder;               // for what is made of it; give each file its own
  std::vector<std::string> flags{};           // nvcc's; clang gets those that apply to it
  std::optional<std::string> architecture{};  // the class's, which counts where there is no GPU
};

struct Compilation {
  std::vector<std::vector<std::string>> commands;  // they may run side by side; the first one's errors come first
  std::filesystem::path object;
  std::filesystem::path ptx;
  std::optional<std::string> caveat{};  // for the user, if the compiler does not know the architecture
};

// Throws CannotRun if there is neither nvcc nor clang.
Compilation emulated_compilation(const Testbed& testbed, const CudaFile& file, EmulatedFor use);

// Makes only PTX, in which each read of a variable is still there. It suits the object of the file's usual compilation.
struct UnoptimisedCompilation {
  std::vector<std::string> command;
  std::filesystem::path ptx;
};

UnoptimisedCompilation unoptimised_compilation(const Testbed& testbed, const CudaFile& file);

// The runner that suits the compiler, and the engine.
std::vector<std::filesystem::path> emulator_libraries(const Installation& installation);

// Links objects that have a main of their own. `more` may be libraries and flags.
std::vector<std::string> whole_program_link_line(const Installation& installation,
                                                 const std::vector<std::filesystem::path>& objects,
                                                 const std::filesystem::path& executable,
                                                 const std::vector<std::string>& more = {});

// WARPLAB_PTX and WARPLAB_LIBRARY_PATHS. The PTX files are given in the order in which their objects were linked.
std::map<std::string, std::string> emulator_environment(const Installation& installation,
                                                        const std::vector<std::filesystem::path>& ptx);

}  // namespace warplab
