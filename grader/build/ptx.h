// What the kernels of a file do, from its PTX.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

struct Kernel {
  std::string name;                        // mangled
  std::vector<std::string> shared_uses{};  // as file:line; those of the functions that it calls are included
};

std::vector<Kernel> read_kernels(std::string_view ptx);

}  // namespace warplab
