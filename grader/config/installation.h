// Where the kit's files are, and the tools and flags that CMake chose.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warplab {

struct Installation {
  std::filesystem::path root;       // holds labs/, solutions/ and assets/
  std::filesystem::path programs;   // the grader and its helpers
  std::filesystem::path libraries;  // runners and the problems' modules
  std::filesystem::path gpu_process;
  std::string compiler;
  std::string nvcc;                           // empty when the kit was built without the CUDA Toolkit
  std::filesystem::path nvcc_folder;          // of the real nvcc, spelt as it starts the paths of its own headers
  std::optional<std::string> nvcc_complaint;  // why an nvcc that was found is not used
  std::string toolkit_release;                // of that nvcc, such as 13.0
  std::vector<std::string> gpu_codes;         // that it compiles for, such as sm_75, oldest first
  std::vector<std::string> cpp_flags;
  std::vector<std::string> cuda_flags;
  std::vector<std::string> link_flags;
  std::vector<std::string> cuda_link_flags;
  std::vector<std::string> prefixes;  // CMAKE_PREFIX_PATH
  std::string triplet;                // as in lib/x86_64-linux-gnu
  bool cupti = false;
  std::filesystem::path toml_headers;
  bool handed_out = false;  // this is a students' copy

  bool has_toolkit() const { return !nvcc.empty(); }
};

enum class CudaCompiler { nvcc, clang };

// What makes the emulator's PTX: nvcc if there is a toolkit, unless WARPLAB_CUDA_COMPILER names a clang.
CudaCompiler emulator_compiler(const Installation& installation);
// The one that the variable names, such as clang++-19, or else the system's.
std::optional<std::filesystem::path> find_clang();

// The file in which a students' copy lists what it was given.
inline constexpr const char* manifest_name = ".kit-files";

// Reads lib/kit.txt, beside the folder that holds the running program.
Installation read_installation();

}  // namespace warplab
