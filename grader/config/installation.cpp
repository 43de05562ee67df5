#include "grader/config/installation.h"

#include <cstdlib>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/process.h"

namespace warplab {
namespace {

std::string wanted_compiler() {
  const char* const variable = std::getenv("WARPLAB_CUDA_COMPILER");
  return variable == nullptr ? "" : variable;
}

}  // namespace

CudaCompiler emulator_compiler(const Installation& installation) {
  const std::string wanted = wanted_compiler();
  if (wanted.starts_with("clang")) return CudaCompiler::clang;
  if (!wanted.empty() && wanted != "nvcc")
    throw InputError("WARPLAB_CUDA_COMPILER must be nvcc or the name of a clang, not '" + to_utf8(wanted) + "'");
  return installation.has_toolkit() ? CudaCompiler::nvcc : CudaCompiler::clang;
}

std::optional<std::filesystem::path> find_clang() {
  const std::string wanted = wanted_compiler();
  return find_program(wanted.starts_with("clang") ? wanted : "clang");
}

// CMake writes kit.txt, or the launcher does for a prebuilt checker. It has one `name=value` a line, with `;` between
// the items of a list.
Installation read_installation() {
  const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path libraries = programs.parent_path() / "lib";
  const std::string text = read_file(libraries / "kit.txt");
  const auto value = [&](const std::string& name) { return between(text, "\n" + name + "=", "\n"); };
  const auto list = [&](const std::string& name) {
    const std::vector<std::string_view> items = split(value(name), ';');
    return std::vector<std::string>(items.begin(), items.end());
  };
  // An installed kit gives its paths from the folder of libraries, so that it can be moved.
  const auto path = [&](const std::string& name) { return (libraries / value(name)).lexically_normal(); };
  return {.root = path("root"),
          .programs = programs,
          .libraries = libraries,
          .gpu_process = programs / "gpu_process",
          .compiler = std::string(value("compiler")),
          .nvcc = std::string(value("nvcc")),
          .nvcc_folder = value("nvcc_folder"),
          .nvcc_complaint =
              value("nvcc_complaint").empty() ? std::nullopt : std::optional<std::string>(value("nvcc_complaint")),
          .toolkit_release = std::string(value("toolkit_release")),
          .gpu_codes = list("gpu_codes"),
          .cpp_flags = list("cpp_flags"),
          .cuda_flags = list("cuda_flags"),
          .link_flags = list("link_flags"),
          .cuda_link_flags = list("cuda_link_flags"),
          .prefixes = list("prefixes"),
          .triplet = std::string(value("triplet")),
          .cupti = value("cupti") == "ON",
          .toml_headers = path("toml_headers"),
          .handed_out = exists(path("root") / manifest_name)};
}

}  // namespace warplab
