// Seccomp filters. A call that one bans fails with an error, and the program goes on.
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

// The BPF program. Throws GraderError.
std::string syscall_filter(const Bans& bans);

}  // namespace warplab
