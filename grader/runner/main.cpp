// The entry of a runner that the grader has started.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>

#include "grader/protocol/protocol.h"
#include "grader/runner/serve.h"

namespace {

void take_on_filter() {
  std::array<sock_filter, 512> instructions{};
  const ssize_t bytes = read(warplab::filter_descriptor, instructions.data(), sizeof instructions);
  close(warplab::filter_descriptor);
  if (bytes <= 0) return;
  const sock_fprog program{static_cast<unsigned short>(bytes / sizeof(sock_filter)), instructions.data()};
  // Without seccomp this fails, and so would the sandbox. A student's own check goes on.
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

// Priorities up to 100 are closed to ordinary code.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif
[[gnu::constructor(100)]] void before_student_code() {
  warplab::start_runner();
  take_on_filter();
}

}  // namespace

int runner_main() { warplab::serve(); }
