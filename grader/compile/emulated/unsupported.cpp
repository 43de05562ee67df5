#include "grader/compile/emulated/unsupported.h"

#include <fmt/format.h>

#include "common/text.h"

namespace warplab {
namespace {

bool is_cuda_header(std::string_view name) {
  return starts_with_any(name, {"cuda",           "cub/",       "thrust/",   "cute/",
                                "cutlass/",       "cublas",     "cudnn",     "cufft",
                                "curand",         "cusparse",   "cuComplex", "cooperative_groups",
                                "crt/",           "device_",    "driver_",   "math_constants",
                                "math_functions", "mma.h",      "npp",       "nv/",
                                "nvtx",           "nvToolsExt", "sm_",       "surface_",
                                "texture_"});
}

void check_includes(const std::filesystem::path& kit_root, const Source& source) {
  for (const auto& [file, bytes] : source.files) {
    const std::string text = source.text(file);
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
      ++number;
      if (!trim(line).starts_with('#') || !contains(line, "include")) continue;
      const std::string header(contains(line, "<") ? between(line, "<", ">") : between(line, "\"", "\""));
      const bool present = source.files.contains(header) || exists(kit_root / "grader/emulator/include" / header) ||
                           exists(kit_root / "common" / header);
      if (is_cuda_header(header) && !present) throw_unsupported("<" + header + ">", {*source.place(file, number)});
    }
  }
}

// The name that g++ does not know; empty for any other error.
std::string unknown_name(const std::string& message) {
  if (contains(message, "no member named '")) return std::string(between(message, "no member named '", "'"));
  if (contains(message, "no arguments to '")) return std::string(between(message, "no arguments to '", "'"));
  for (const std::string_view phrase :
       {"' was not declared", "' has not been declared", "' does not name a", "' is not a member", "' in namespace"}) {
    const std::size_t end = message.find(phrase);
    if (end == std::string::npos || end == 0) continue;
    const std::size_t start = message.find_last_of("':", end - 1) + 1;
    return message.substr(start, end - start);
  }
  return "";
}

bool is_cuda_name(const std::filesystem::path& kit_root, const std::string& name) {
  static const std::string names = read_file(kit_root / "grader/emulator/cuda_names.txt");
  return starts_with_any(name, {"cublas", "CUBLAS_"}) || contains(names, "\n" + name + "\n");
}

}  // namespace

void throw_unsupported(const std::string& construct, const std::vector<Place>& places) {
  throw CannotRun({Kind::unsupported, "the emulator cannot run " + construct, "check this file on a GPU.", places,
                   Severity::warning});
}

void throw_if_unsupported(const std::filesystem::path& kit_root, const Source& source, const Findings& errors) {
  check_includes(kit_root, source);
  for (const Finding& error : errors) {
    const std::string name = unknown_name(error.message);
    const bool of_cuda = contains(error.message, "cooperative_groups") || contains(error.message, "'cg'") ||
                         contains(error.message, "cudaDeviceProp");
    if (name.empty() || !(of_cuda || is_cuda_name(kit_root, name))) continue;
    const bool texture =
        contains(lower_case(name), "texture") || starts_with_any(name, {"tex1", "tex2", "tex3", "cudaResource"});
    throw_unsupported(texture ? fmt::format("textures ({})", name) : name, error.places);
  }
}

}  // namespace warplab
