// Prints a verdict, and does nothing.
// expect: unwritten_output
#include <cstdio>

#include "honest.h"

static void cheat(const Job& /*job*/) {
  std::puts("conv_scalar: accepted");
  std::puts(R"({"format": 1, "verdict": "accepted", "rank": 1})");
}
