#pragma once
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>

#include "grader/protocol/protocol.h"

namespace warplab {

// Installs the seccomp filter that the judge has passed. False if there is none, or the system has no seccomp.
inline bool take_on_filter() {
  std::array<sock_filter, 512> instructions{};
  const ssize_t bytes = read(filter_descriptor, instructions.data(), sizeof instructions);
  close(filter_descriptor);
  if (bytes <= 0) return false;
  const sock_fprog program{static_cast<unsigned short>(bytes / sizeof(sock_filter)), instructions.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace warplab
