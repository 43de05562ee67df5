#include "grader/compile/emulated/clang_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/text.h"
#include "grader/base/demangle.h"
#include "grader/compile/diagnostics.h"

namespace warplab {
namespace {

using Space = DeviceVariable::Space;

constexpr std::size_t most_static_shared_bytes = 48 * 1024;
constexpr std::size_t most_constant_bytes = 64 * 1024;
constexpr std::size_t most_parameter_bytes = 32'764;

// The symbol that the host knows it by.
std::string symbol_of(const DeviceVariable& variable) { return variable.name.substr(0, variable.name.find("_$_")); }

std::string plain_name(const DeviceVariable& variable) {
  const std::string name = demangle(symbol_of(variable));
  return name.substr(name.rfind(':') + 1);
}

// Whether a line has the variable as an array, after the qualifier.
bool is_array(const Source& source, const DeviceVariable& variable, std::string_view qualifier) {
  for (const auto& [file, bytes] : source.files) {
    const std::string text = source.text(file);
    for (const std::string_view line : split(text, '\n')) {
      if (contains(between(line, qualifier, "="), " " + plain_name(variable) + "[")) return true;
    }
  }
  return false;
}

// clang gives the device its own copy of a host's constant. Unlike a device variable, the host does not register it.
// nvcc lets a kernel copy a constant struct, but not use a constant array.
bool is_table_of_host(const Source& source, const Object& host, const DeviceVariable& variable) {
  const std::string name = symbol_of(variable);
  const auto symbol = host.symbols.find(name);
  if (symbol == host.symbols.end() || symbol->second.section.empty() || name.starts_with("_ZZ")) return false;
  const bool registered = std::any_of(host.references.begin(), host.references.end(), [&](const auto& entry) {
    return registers_kernels(entry.first) &&
           (entry.second.target == name || entry.second.target == symbol->second.section);
  });
  return !registered && is_array(source, variable, "const");
}

// The engine serves these, as the driver and libdevice do.
bool is_built_in(const std::string& function) {
  return starts_with_any(function, {"__nv_", "__assertfail"}) || function == "vprintf" || function == "malloc" ||
         function == "free";
}

Findings errors_in(const Source& source, const Object& host, const Kernel& kernel) {
  Findings errors;
  std::size_t shared_bytes = 0;
  for (const DeviceVariable& variable : kernel.variables) {
    if (variable.space == Space::shared) {
      shared_bytes += variable.bytes;
    } else if (is_table_of_host(source, host, variable)) {
      errors.push_back(host_variable_in_kernel(plain_name(variable)));
      errors.back().places = variable.first_use;
    }
  }
  const std::string name = demangle(kernel.name);
  if (shared_bytes > most_static_shared_bytes) {
    errors.push_back({Kind::launch_failed,
                      fmt::format("the kernel {} uses too much shared data: {} bytes, of at most {}", name,
                                  shared_bytes, most_static_shared_bytes),
                      "use smaller tiles."});
  }
  if (kernel.parameter_bytes > most_parameter_bytes) {
    errors.push_back({Kind::compile_error,
                      fmt::format("the parameters of {} take {} bytes, of at most {}", name, kernel.parameter_bytes,
                                  most_parameter_bytes),
                      "pass a pointer to device memory instead."});
  }
  for (const std::string& function : kernel.external_calls) {
    if (!is_built_in(function))
      errors.push_back({Kind::compile_error, demangle(function) + " is used but never defined"});
  }
  return errors;
}

}  // namespace

Findings errors_that_clang_misses(const Source& source, const Object& host, const std::vector<Kernel>& kernels) {
  Findings errors;
  std::map<std::string, std::size_t> constants;
  for (const Kernel& kernel : kernels) {
    add_new(errors, errors_in(source, host, kernel));
    for (const DeviceVariable& variable : kernel.variables) {
      // clang also puts what is __device__ const into constant memory, where nvcc does not.
      if (variable.space == Space::constant && is_array(source, variable, "__constant__"))
        constants[variable.name] = variable.bytes;
    }
  }
  std::size_t constant_bytes = 0;
  for (const auto& [name, bytes] : constants) constant_bytes += bytes;
  if (constant_bytes > most_constant_bytes) {
    errors.push_back({Kind::compile_error,
                      fmt::format("the file uses too much constant data: {} bytes, of at most {}", constant_bytes,
                                  most_constant_bytes),
                      "keep large tables in __device__ memory."});
  }
  return errors;
}

}  // namespace warplab
