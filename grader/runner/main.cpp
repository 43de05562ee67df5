// The entry of a runner that the grader has started.
#include "grader/runner/own_filter.h"
#include "grader/runner/serve.h"

namespace {

// Priorities up to 100 are closed to ordinary code.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif
[[gnu::constructor(100)]] void before_student_code() {
  warplab::start_runner();
  // Without seccomp this fails, and so would the sandbox. A student's own check goes on.
  warplab::take_on_filter();
}

}  // namespace

int runner_main() { warplab::serve(); }
