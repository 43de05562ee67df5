#include "tests/support/catch.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

// What follows the verdict. `typed` is for gdb, if that opens.
std::string debugged(const std::string& text, const std::string& typed = "quit\n", const std::string& compiler = "") {
  User user;
  if (compiler == "clang") user.environment["WARPLAB_CUDA_COMPILER"] = compiler;
  user.write("mine.cu", text);
  user.write("typed", typed);
  user.environment["WARPLAB_TEST_INPUT"] = "typed";
  const Outcome outcome = user.run(words("check vector_add mine.cu --device emulated --debug"));
  CHECK(outcome.code == 1);
  return std::string(between(outcome.out, " in the emulator\n", "\f"));
}

void check_thread_at_fault(const std::string& compiler) {
  const std::string text = debugged(R"(#include "vector_add.h"
struct Window { int first; float weights[2]; };
__device__ __forceinline__ int fetch(const int* row, int column) {
  return row[column];
}
__device__ int pick(const int* cells, const Window& window, bool again) {
  return again ? 2 * pick(cells + 12, window, false) : fetch(cells, window.first > 2 ? 4000 : 0);
}
__global__ void probe(int* p, Window window) {
  __shared__ float tile[4][8];
  const int t = threadIdx.x;
  int unused[2];
  tile[t / 8][t % 8] = t * window.weights[0];
  p[t] = 3 * t;
  if (t == 21) p[40] = unused[0] = pick(p, window, true);
}
void vector_add(const int* a, const int* b, int* c, int n) {
  int* p;
  cudaMalloc(&p, 256);
  probe<<<1, 32>>>(p, {3, {0.5f, -2}});
}
)",
                                    "quit\n", compiler);
  for (const char* part :
       {"thread (21,0,0) of block (0,0,0), at the fault", "  fetch at mine.cu:4\n",
        "row = an allocation + 12, column = 4000", "  pick at mine.cu:7\n", "cells = an allocation + 0", "again = true",
        "  probe at mine.cu:15\n", "window = {first = 3, weights = {0.5, -2}}", "t = 21", "unused = (not set)",
        "14 |   p[t] = 3 * t;\n      |     wrote p[21] = 63\n", "wrote tile[2][5] = 10.5\n"}) {
    CHECK_HAS(text, part);
  }
}

}  // namespace

TEST_CASE("The debugger shows the faulty thread's calls, variables and last lines, from nvcc's code") {
  SKIP_IF_ANY(lack_of_nvcc());
  check_thread_at_fault("nvcc");
}

TEST_CASE("The debugger shows the faulty thread's calls, variables and last lines, from clang's code") {
  SKIP_IF_ANY(lack_of_clang());
  check_thread_at_fault("clang");
}

TEST_CASE("For a wrong value, the debugger shows the last write to it, also in a middle case") {
  const std::string shown =
      debugged(replace_all(cuda_sum(), "a[i] + b[i];", "a[i] + b[i];\nif (i < n && i == 300000) c[i] = 12345;"));
  // 300,000 is 1171 times 256, and 224.
  CHECK_HAS(shown, "(224,0,0)");
  CHECK_HAS(shown, "(1171,0,0)");
  CHECK_HAS(shown, "wrote c[300000] = 12345\n");
}

TEST_CASE("For a fault in host code, gdb opens at its line") {
  SKIP_IF_ANY(lack_of_programs("gdb"));
  const std::string shown = debugged(cuda_sum("if (n == 33) cudaMemset(c, 0, 1000);"), "print n\nquit\n");
  CHECK_HAS(shown, "at source/submission.cu:");
  CHECK_HAS(shown, "$1 = 33");
}
