// symbols.txt tells the emulator's runtime where the student's variables and kernels lie in the linked program.
// Each line is: kind, address, bytes, a kernel's static shared bytes, name.
#pragma once
#include <filesystem>
#include <string>

#include "grader/compile/emulated/device_code.h"

namespace warplab {

std::string symbol_table(const Object& object, const DeviceCode& code, const std::filesystem::path& program);

}  // namespace warplab
