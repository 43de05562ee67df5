#include "grader/student/clock_speed.h"

#include <algorithm>
#include <cstdint>

#include "grader/base/clock.h"

namespace warplab {

// Reading the cycle counter needs rights that students lack. So time a chain of dependent additions, one cycle each.
double measure_gigahertz() {
  constexpr int passes = 200'000;
  constexpr int additions = 32;
  double best_us = 1e9;
  for (int attempt = 0; attempt < 9; ++attempt) {
    const Clock::time_point start = Clock::now();
    std::uint64_t sum = 1;
    for (int pass = 0; pass < passes; ++pass) {
#pragma GCC unroll 32
      for (int index = 0; index < additions; ++index) {
        sum += sum;
        asm volatile("" : "+r"(sum));
      }
    }
    best_us = std::min(best_us, microseconds_since(start));
  }
  return 1e-3 * passes * additions / best_us;
}

}  // namespace warplab
