// What the kernels of an emulated object reach, and what in that nvcc would refuse.
#pragma once
#include <map>
#include <optional>
#include <set>
#include <string>

#include "grader/compile/object.h"
#include "grader/model/source.h"

namespace warplab {

enum class Mark { none, device, constant, shared, managed };

Mark mark_of(const Object& object, const std::string& section);

// Vtables, guards of statics and the like, which the student did not declare.
bool is_compiler_data(const std::string& symbol);

struct KernelCode {
  std::string symbol;
  std::size_t static_shared_bytes = 0;
  std::optional<CodeAddress> shared_use{};
};

struct DeviceCode {
  std::vector<KernelCode> kernels;
  std::set<std::string> sections;  // all that the kernels reach
  Findings errors;
};

// Covers the kernels among `sections`. Throws CannotRun when they reach what the emulator cannot run.
DeviceCode read_device_code(const Object& object, const std::set<std::string>& sections);

}  // namespace warplab
