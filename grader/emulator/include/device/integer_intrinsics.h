// Bits, bytes and wide products.
#pragma once
#include "../vector_types.h"
#include "instruction.h"

WARPLAB_INSTRUCTION_1(__popc, "popc.b32", s32, u32)
WARPLAB_INSTRUCTION_1(__popcll, "popc.b64", s32, u64)
WARPLAB_INSTRUCTION_1(__clz, "clz.b32", s32, s32)
WARPLAB_INSTRUCTION_1(__clzll, "clz.b64", s32, s64)
WARPLAB_INSTRUCTION_1(__brev, "brev.b32", u32, u32)
WARPLAB_INSTRUCTION_1(__brevll, "brev.b64", u64, u64)
WARPLAB_DEVICE int __ffs(int x) { return 32 - __clz(x & (0U - x)); }
WARPLAB_DEVICE int __ffsll(long long x) { return 64 - __clzll(x & (0ULL - x)); }

WARPLAB_INSTRUCTION_2(__mul24, "mul24.lo.s32", s32)
WARPLAB_INSTRUCTION_2(__umul24, "mul24.lo.u32", u32)
WARPLAB_INSTRUCTION_2(__mulhi, "mul.hi.s32", s32)
WARPLAB_INSTRUCTION_2(__umulhi, "mul.hi.u32", u32)
WARPLAB_INSTRUCTION_2(__mul64hi, "mul.hi.s64", s64)
WARPLAB_INSTRUCTION_2(__umul64hi, "mul.hi.u64", u64)

WARPLAB_INSTRUCTION_3(__funnelshift_l, "shf.l.wrap.b32", u32)
WARPLAB_INSTRUCTION_3(__funnelshift_lc, "shf.l.clamp.b32", u32)
WARPLAB_INSTRUCTION_3(__funnelshift_r, "shf.r.wrap.b32", u32)
WARPLAB_INSTRUCTION_3(__funnelshift_rc, "shf.r.clamp.b32", u32)
WARPLAB_INSTRUCTION_3(__usad, "sad.u32", u32)

namespace __warplab {
WARPLAB_INSTRUCTION_3(permute, "prmt.b32", u32)
WARPLAB_INSTRUCTION_3(signed_sad, "sad.s32", u32)
WARPLAB_INSTRUCTION_3(nth_set_bit, "fns.b32", u32)
}  // namespace __warplab

// prmt would take a selector's fourth bit as a request for the byte's sign.
WARPLAB_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  return __warplab::permute(x, y, selectors & 0x7777);
}
WARPLAB_DEVICE unsigned __sad(int x, int y, unsigned sum) { return __warplab::signed_sad(x, y, sum); }
WARPLAB_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  return __warplab::nth_set_bit(mask, base, offset);
}

// Averages that cannot overflow, rounded down or up.
WARPLAB_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
WARPLAB_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
WARPLAB_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
WARPLAB_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

#define WARPLAB_DOT_PRODUCT(name, instruction, type, Left, Right)                                             \
  WARPLAB_INSTRUCTION_3(name, instruction "." #type "." #type, type)                                          \
  WARPLAB_DEVICE WARPLAB_TYPE_##type name(Left x, Right y, WARPLAB_TYPE_##type sum) {                         \
    return name(__builtin_bit_cast(WARPLAB_TYPE_##type, x), __builtin_bit_cast(WARPLAB_TYPE_##type, y), sum); \
  }

WARPLAB_DOT_PRODUCT(__dp4a, "dp4a", s32, char4, char4)
WARPLAB_DOT_PRODUCT(__dp4a, "dp4a", u32, uchar4, uchar4)
WARPLAB_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", s32, short2, char4)
WARPLAB_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", u32, ushort2, uchar4)
WARPLAB_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", s32, short2, char4)
WARPLAB_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", u32, ushort2, uchar4)

#undef WARPLAB_DOT_PRODUCT
