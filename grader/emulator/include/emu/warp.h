// Barriers, fences, and the operations of a warp.
#pragma once
#include <cstdint>

#include "marks.h"

void __syncthreads();
int __syncthreads_count(int predicate);
int __syncthreads_and(int predicate);
int __syncthreads_or(int predicate);
void __syncwarp(unsigned mask = ~0U);
void __threadfence();
void __threadfence_block();
void __threadfence_system();
void __nanosleep(unsigned nanoseconds);
[[noreturn]] void __trap();

unsigned __activemask();
unsigned __ballot_sync(unsigned mask, int predicate);
int __all_sync(unsigned mask, int predicate);
int __any_sync(unsigned mask, int predicate);
int __uni_sync(unsigned mask, int predicate);

namespace emu {

enum class Shuffle { index, up, down, butterfly };
enum class Reduction { add, min, max, bit_and, bit_or, bit_xor };

std::uint64_t shuffle(Shuffle kind, unsigned mask, std::uint64_t bits, int lane, int width);
unsigned match(unsigned mask, std::uint64_t bits);
std::int64_t reduce(Reduction kind, unsigned mask, std::int64_t value);

template <class T>
union Bits {
  std::uint64_t bits;
  T value;

  EMU_INLINE Bits(T given) : bits(0) { value = given; }
};

template <class T>
EMU_INLINE T shuffled(Shuffle kind, unsigned mask, T value, int lane, int width) {
  static_assert(sizeof(T) <= 8, "a shuffle moves at most 8 bytes");
  Bits<T> word(value);
  word.bits = shuffle(kind, mask, word.bits, lane, width);
  return word.value;
}

}  // namespace emu

#define EMU_SHUFFLE(name, kind)                                         \
  template <class T>                                                    \
  EMU_INLINE T name(unsigned mask, T value, int lane, int width = 32) { \
    return emu::shuffled(emu::Shuffle::kind, mask, value, lane, width); \
  }

EMU_SHUFFLE(__shfl_sync, index)
EMU_SHUFFLE(__shfl_up_sync, up)
EMU_SHUFFLE(__shfl_down_sync, down)
EMU_SHUFFLE(__shfl_xor_sync, butterfly)

#define EMU_REDUCTION(name, kind)                                            \
  EMU_INLINE int name(unsigned mask, int value) {                            \
    return static_cast<int>(emu::reduce(emu::Reduction::kind, mask, value)); \
  }                                                                          \
  EMU_INLINE unsigned name(unsigned mask, unsigned value) { return emu::reduce(emu::Reduction::kind, mask, value); }

EMU_REDUCTION(__reduce_add_sync, add)
EMU_REDUCTION(__reduce_min_sync, min)
EMU_REDUCTION(__reduce_max_sync, max)
EMU_REDUCTION(__reduce_and_sync, bit_and)
EMU_REDUCTION(__reduce_or_sync, bit_or)
EMU_REDUCTION(__reduce_xor_sync, bit_xor)

template <class T>
EMU_INLINE unsigned __match_any_sync(unsigned mask, T value) {
  return emu::match(mask, emu::Bits<T>(value).bits);
}

template <class T>
EMU_INLINE unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {
  *all_equal = __match_any_sync(mask, value) == __ballot_sync(mask, 1);
  return *all_equal != 0 ? mask : 0;
}
