// What the kernels of a file do, from its PTX.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/model/source.h"

namespace warplab {

struct DeviceVariable {
  enum class Space { global, constant, shared };

  std::string name;  // mangled
  Space space = Space::global;
  std::size_t bytes = 0;
  std::vector<Place> first_use{};  // if that is the student's
};

// Names, each with the student's line that first leads to it, if there is one.
using Uses = std::map<std::string, std::vector<Place>>;

// What the functions that it calls do is included.
struct Kernel {
  std::string name;                                // mangled
  std::optional<std::vector<Place>> shared_use{};  // the first line that uses shared memory, if it is the student's
  bool tensor_cores = false;
  std::size_t parameter_bytes = 0;
  std::vector<DeviceVariable> variables{};
  std::vector<std::string> external_calls{};  // of functions that the file only declares
  Uses opcodes{};                             // with all their parts, as in atom.global.add.u32
  Uses callees{};                             // mangled
  Uses headers{};                             // the paths of those, not the student's, that some of its code comes from
};

std::vector<Kernel> read_kernels(const Source& source, std::string_view ptx);

}  // namespace warplab
