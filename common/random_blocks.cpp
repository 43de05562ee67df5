#include "random_blocks.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace warplab {
namespace {

#ifdef __x86_64__
constexpr std::size_t blocks_per_vector = 4;
constexpr std::size_t vectors_at_once = 3;  // independent work, to hide the multiplier's latency
constexpr std::size_t blocks_at_once = vectors_at_once * blocks_per_vector;

// Each 64-bit lane holds one 32-bit word in its low half. The multiplication ignores the high half, which is left
// dirty.
struct FourBlocks {
  __m256i word_0, word_1, word_2, word_3;
};

[[gnu::target("avx2")]] __m256i join_words(__m256i low, __m256i high) {
  return _mm256_blend_epi32(low, _mm256_slli_epi64(high, 32), 0b10101010);
}

[[gnu::target("avx2")]] void encrypt_with_avx2(Key key, const std::uint64_t* numbers, philox::Block* blocks) {
  FourBlocks states[vectors_at_once];
#pragma GCC unroll 3
  for (std::size_t vector = 0; vector < vectors_at_once; ++vector) {
    // In the order 0, 2, 1, 3, which the unpacking below undoes.
    const __m256i counters =
        _mm256_permute4x64_epi64(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(numbers) + vector), 0b11011000);
    states[vector] = {counters, _mm256_srli_epi64(counters, 32), _mm256_setzero_si256(), _mm256_setzero_si256()};
  }
  __m256i key_0 = _mm256_set1_epi32(static_cast<int>(key));
  __m256i key_1 = _mm256_set1_epi32(static_cast<int>(key >> 32));
  for (int round = 0; round < philox::rounds; ++round) {
#pragma GCC unroll 3
    for (FourBlocks& state : states) {
      const __m256i product_0 = _mm256_mul_epu32(state.word_0, _mm256_set1_epi64x(philox::multiplier_0));
      const __m256i product_1 = _mm256_mul_epu32(state.word_2, _mm256_set1_epi64x(philox::multiplier_1));
      state = {_mm256_srli_epi64(product_1, 32) ^ state.word_1 ^ key_0, product_1,
               _mm256_srli_epi64(product_0, 32) ^ state.word_3 ^ key_1, product_0};
    }
    key_0 = _mm256_add_epi32(key_0, _mm256_set1_epi32(static_cast<int>(philox::key_step_0)));
    key_1 = _mm256_add_epi32(key_1, _mm256_set1_epi32(static_cast<int>(philox::key_step_1)));
  }
  auto* to = reinterpret_cast<__m256i*>(blocks);
#pragma GCC unroll 3
  for (const FourBlocks& state : states) {
    const __m256i lows = join_words(state.word_0, state.word_1);
    const __m256i highs = join_words(state.word_2, state.word_3);
    _mm256_storeu_si256(to++, _mm256_unpacklo_epi64(lows, highs));
    _mm256_storeu_si256(to++, _mm256_unpackhi_epi64(lows, highs));
  }
}
#endif

}  // namespace

void draw_blocks(Key key, std::span<const std::uint64_t> numbers, std::span<philox::Block> blocks) {
  std::size_t done = 0;
#ifdef __x86_64__
  for (; done + blocks_at_once <= numbers.size() && __builtin_cpu_supports("avx2"); done += blocks_at_once)
    encrypt_with_avx2(key, &numbers[done], &blocks[done]);
#endif
  for (; done < numbers.size(); ++done) blocks[done] = philox::encrypt(key, {numbers[done], 0});
}

}  // namespace warplab
