#include "grader/compile/emulated/unsupported.h"

#include <fmt/format.h>

#include "common/text.h"
#include "grader/compile/compile_hints.h"

namespace warplab {
namespace {

constexpr const char* toolkit_hint = "install the CUDA Toolkit, or check this file on a machine that has it.";

bool is_listed(const Installation& installation, std::string_view name) {
  static const std::string names = read_file(installation.root / "grader/emulator/cuda_names.txt");
  return contains(names, fmt::format("\n{}\n", name));
}

bool is_toolkit_header(const Installation& installation, const std::string& name) {
  if (contains(name, "..")) return false;
  return starts_with_any(name, {"cub/", "thrust/", "cuda/", "nv/", "nvtx3/", "cooperative_groups/", "crt/", "cublas",
                                "cufft", "curand", "cusolver", "cusparse", "npp", "nvrtc"}) ||
         (contains(name, ".h") && is_listed(installation, name));
}

bool is_cuda_name(const Installation& installation, std::string_view name) {
  return is_listed(installation, name) ||
         starts_with_any(name, {"cublas", "CUBLAS_", "cufft", "curand", "cusolver", "cusparse", "npp", "nvrtc", "nvtx",
                                "CUDART_", "CUDA_ERROR_", "CU_"});
}

// Empty for any error but that of a name which clang does not know.
std::string_view unknown_name(std::string_view message) {
  const bool unknown = starts_with_any(message, {"use of undeclared identifier", "unknown type name", "no member named",
                                                 "no type named", "no template named"});
  return unknown ? between(message, "'", "'") : "";
}

// What clang refuses and nvcc may take. For clang, `free` and `sinf` are overloaded by their versions for the device.
bool is_stricter_than_nvcc(const Source& source, std::string_view location, std::string_view message) {
  // nvcc refuses an initialiser, but only leaves out a constructor.
  if (message.starts_with("initialization is not supported for __shared__"))
    return !contains(source.place(location).value_or(Place{}).text, "=");
  return contains(message, "in __host__ __device__ function") || contains(message, "reference to local binding") ||
         contains(message, "overloaded function could not be resolved") || contains(message, "needs target feature") ||
         contains(message, "error in backend") || contains(message, "command failed") ||
         contains(message, "needs the CUDA Toolkit") || contains(location, "/bits/ranges_") ||
         contains(location, "/ranges:");
}

std::optional<Lack> lack_in_error(const Installation& installation, const Source& source, std::string_view location,
                                  std::string_view message) {
  const std::string_view name = unknown_name(message);
  const std::string_view scope = between(message, "' in ", "\n");
  const bool in_cuda_scope = contains(scope, "cooperative_groups") || contains(scope, "nvcuda");
  // What has a hint, such as __shfl, is known to be an error for nvcc too.
  if (!name.empty() && (in_cuda_scope || is_cuda_name(installation, name)) &&
      hint_for_compile_error({Kind::compile_error, std::string(message)}).empty()) {
    return Lack{fmt::format("without the CUDA Toolkit, the emulator lacks {}", to_utf8(name)), toolkit_hint,
                std::string(location)};
  }
  if (!is_stricter_than_nvcc(source, location, message)) return std::nullopt;
  return Lack{"clang cannot compile this, though nvcc may: " + to_utf8(message.substr(0, 200)), toolkit_hint,
              std::string(location)};
}

}  // namespace

CannotRun Lack::as_obstacle(const std::vector<Place>& places) const {
  return CannotRun({Kind::unsupported, message, hint, places, Severity::warning});
}

std::vector<std::string> write_empty_headers(const Installation& installation, std::string_view text,
                                             const std::filesystem::path& folder) {
  std::vector<std::string> headers;
  for (const std::string_view whole_line : split(text, '\n')) {
    const std::string_view line = trim(whole_line.substr(0, whole_line.find("//")));
    if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include") || line.size() > 200) continue;
    const std::string header(contains(line, "\"") ? between(line, "\"", "\"") : between(line, "<", ">"));
    if (!is_toolkit_header(installation, header) || exists(installation.root / "grader/emulator/include" / header))
      continue;
    // A name may be that of another's folder.
    std::error_code unusable;
    create_directories((folder / header).parent_path(), unusable);
    if (unusable || is_directory(folder / header)) continue;
    write_file(folder / header, "");
    headers.push_back(header);
  }
  return headers;
}

std::optional<Lack> lack_in_compiling(const Installation& installation, const Source& source, std::string_view output,
                                      const std::vector<std::string>& empty_headers) {
  for (const std::string_view line : split(output, '\n')) {
    if (!contains(line, "error: ")) continue;
    const std::string_view location = line.substr(0, std::min(line.find(": error: "), line.find(": fatal error: ")));
    const std::string_view message = between(line, "error: ", "\n");
    if (!empty_headers.empty()) {
      return Lack{
          fmt::format("without the CUDA Toolkit, the emulator lacks <{}>, and here the file does not compile: {}",
                      to_utf8(join(empty_headers, ">, <").substr(0, 200)), to_utf8(message.substr(0, 200))),
          toolkit_hint, std::string(location)};
    }
    if (auto lack = lack_in_error(installation, source, location, message)) return lack;
  }
  return std::nullopt;
}

std::optional<Lack> lack_in_linking(const Installation& installation, std::string_view output) {
  for (const std::string_view line : split(output, '\n')) {
    std::string_view name = between(line, "undefined reference to `", "'");
    name = name.substr(0, std::min(name.find("_v2"), name.find('(')));
    if (name.empty() || !(name.starts_with("__cuda") || is_cuda_name(installation, name))) continue;
    return Lack{"the emulator cannot run " + to_utf8(name), "check this file on a GPU.",
                std::string(line.substr(0, line.find(": undefined")))};
  }
  return std::nullopt;
}

}  // namespace warplab
