// Seccomp filters, as BPF programs. Making one may throw GraderError.
#pragma once
#include <string>

namespace warplab {

struct Bans {
  bool escapes = false;           // the kernel's riskier parts, and ways to outlive or outwit the judge's signals
  bool uncounted_memory = false;  // the GPU's driver needs it
  bool processes = false;
  bool threads = false;
  bool other_cores = false;
  bool new_code = false;  // only for a program that has loaded its libraries
};

// A call that it bans fails with an error, and the program goes on.
std::string syscall_filter(const Bans& bans);

enum class StandardInput { readable, banned };

// It lets a program compute, start threads, read files and use the descriptors that it has. Any other call raises
// SIGSYS.
std::string rehearsal_filter(StandardInput input);

}  // namespace warplab
