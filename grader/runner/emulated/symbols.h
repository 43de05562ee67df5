// What the grader found in the student's object. It leaves that in symbols.txt; see emulator/symbol_table.h.
#pragma once
#include <vector>

#include "grader/runner/emulated/regions.h"

namespace emu {

struct KernelInfo {
  CodeAddress start = 0;
  std::size_t static_shared_bytes = 0;
  std::size_t raised_limit = 0;  // of dynamic shared bytes, from cudaFuncSetAttribute
};

// Adds the file's variables as regions. Call it before anything else here.
void load_symbols();

KernelInfo* kernel_at(CodeAddress address);
// Whether the code is a copy constructor or an assignment, whose accesses are blamed on its caller.
bool is_copying(CodeAddress address);
const std::vector<Region*>& shared_variables();
Region& dynamic_shared_region();

}  // namespace emu
