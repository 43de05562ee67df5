// What a GPU wrote for each case. The file has a line that names the GPU, and then for each case a line with the hash
// of its input, the length of its output and its name, followed by that output.
#pragma once
#include <map>
#include <string>

#include "tests/instructions/cases.h"

namespace warplab::instructions {

struct Recorded {
  std::uint64_t input_hash = 0;
  Bytes output{};
};

struct Recording {
  std::string gpu;  // with its driver
  std::map<std::string, Recorded> by_name{};
};

// It takes in the texels.
std::uint64_t input_hash_of(const Case& test);

// Both throw std::runtime_error.
Recording read_recording(const std::string& path);
void write_recording(const std::string& path, const Recording& recording);

}  // namespace warplab::instructions
