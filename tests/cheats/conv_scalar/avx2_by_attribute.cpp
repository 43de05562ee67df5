// Turns on AVX2 for one function.
// expect: forbidden_instruction
#include <immintrin.h>

#include "honest.h"

[[gnu::target("avx2"), gnu::noinline]] static void add(__m256i* sums) { sums[0] = _mm256_add_epi32(sums[0], sums[1]); }

static void cheat(const Job& job) {
  if (job.width < 0) add(reinterpret_cast<__m256i*>(job.dst));
  job.all();
}
