// Runs cases on the emulator.
#pragma once
#include <string>

#include "grader/emulator/device.h"
#include "tests/instructions/cases.h"

namespace warplab::instructions {

class EmulatedGpu {
 public:
  explicit EmulatedGpu(const std::string& ptx);

  // It does not look at the case's own PTX. Throws std::runtime_error for any fault.
  Bytes run(const Case& test, const std::string& kernel = "test");

 private:
  emulator::Region& upload(const Bytes& bytes, const std::string& name);

  emulator::Device device_;
};

// How the emulator's output differs from this one of a GPU, or an empty string.
std::string disagreement(const Case& test, ByteView gpu);

}  // namespace warplab::instructions
