// The entry of a runner that the grader has started.
#include "grader/runner/serve.h"

namespace {

[[gnu::constructor(101)]] void before_student_code() { warplab::start_runner(); }

}  // namespace

int runner_main() { warplab::serve(); }
