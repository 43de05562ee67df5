// __vadd4 and its kin, which treat a word as four bytes or two halves.
#pragma once
#include "../host_defines.h"

namespace __warplab {

template <class Part>
WARPLAB_DEVICE int saturated(int value) {
  constexpr int lowest = Part(-1) < 0 ? -(1 << (8 * sizeof(Part) - 1)) : 0;
  constexpr int highest = lowest + (1 << 8 * sizeof(Part)) - 1;
  return value < lowest ? lowest : value > highest ? highest : value;
}

}  // namespace __warplab

// `formula` gives a part of the result from the parts x and y. They are put `together` in `word`.
#define WARPLAB_SIMD(name, PartType, formula, together)                                      \
  WARPLAB_DEVICE unsigned name(unsigned left, unsigned right) {                              \
    using Part = PartType;                                                                   \
    constexpr int bits = 8 * sizeof(Part);                                                   \
    unsigned word = 0;                                                                       \
    _Pragma("unroll") for (int shift = 0; shift < 32; shift += bits) {                       \
      const int x = static_cast<Part>(left >> shift), y = static_cast<Part>(right >> shift); \
      const unsigned part = (formula) & ((1 << bits) - 1);                                   \
      word += together;                                                                      \
    }                                                                                        \
    return word;                                                                             \
  }

#define WARPLAB_PACKED(name, Part, formula) WARPLAB_SIMD(name, Part, formula, part << shift)

// A comparison gives all ones as __vcmp, and 1 as __vset.
#define WARPLAB_COMPARISON(name, Part, relation)      \
  WARPLAB_PACKED(__vcmp##name, Part, -(x relation y)) \
  WARPLAB_PACKED(__vset##name, Part, x relation y)

#define WARPLAB_SIGNED_OR_NOT(sign, Element)                         \
  WARPLAB_PACKED(__vmax##sign, Element, x > y ? x : y)               \
  WARPLAB_PACKED(__vmin##sign, Element, x < y ? x : y)               \
  WARPLAB_PACKED(__vabsdiff##sign, Element, x > y ? x - y : y - x)   \
  WARPLAB_PACKED(__vavg##sign, Element, (x + y + (x + y >= 0)) >> 1) \
  WARPLAB_SIMD(__vsad##sign, Element, x > y ? x - y : y - x, part)   \
  WARPLAB_COMPARISON(lt##sign, Element, <)                           \
  WARPLAB_COMPARISON(le##sign, Element, <=)                          \
  WARPLAB_COMPARISON(gt##sign, Element, >)                           \
  WARPLAB_COMPARISON(ge##sign, Element, >=)

#define WARPLAB_SIMD_FAMILY(parts, Signed, Unsigned)                                           \
  WARPLAB_SIGNED_OR_NOT(s##parts, Signed)                                                      \
  WARPLAB_SIGNED_OR_NOT(u##parts, Unsigned)                                                    \
  WARPLAB_COMPARISON(eq##parts, Unsigned, ==)                                                  \
  WARPLAB_COMPARISON(ne##parts, Unsigned, !=)                                                  \
  WARPLAB_PACKED(__vadd##parts, Unsigned, x + y)                                               \
  WARPLAB_PACKED(__vsub##parts, Unsigned, x - y)                                               \
  WARPLAB_PACKED(__vhaddu##parts, Unsigned, (x + y) >> 1)                                      \
  WARPLAB_PACKED(__vaddss##parts, Signed, __warplab::saturated<Part>(x + y))                   \
  WARPLAB_PACKED(__vaddus##parts, Unsigned, __warplab::saturated<Part>(x + y))                 \
  WARPLAB_PACKED(__vsubss##parts, Signed, __warplab::saturated<Part>(x - y))                   \
  WARPLAB_PACKED(__vsubus##parts, Unsigned, __warplab::saturated<Part>(x - y))                 \
  WARPLAB_DEVICE unsigned __vneg##parts(unsigned word) { return __vsub##parts(0, word); }      \
  WARPLAB_DEVICE unsigned __vnegss##parts(unsigned word) { return __vsubss##parts(0, word); }  \
  WARPLAB_DEVICE unsigned __vabs##parts(unsigned word) { return __vabsdiffs##parts(0, word); } \
  WARPLAB_DEVICE unsigned __vabsss##parts(unsigned word) { return __vmaxs##parts(word, __vnegss##parts(word)); }

WARPLAB_SIMD_FAMILY(2, short, unsigned short)
WARPLAB_SIMD_FAMILY(4, signed char, unsigned char)

#undef WARPLAB_SIMD
#undef WARPLAB_PACKED
#undef WARPLAB_COMPARISON
#undef WARPLAB_SIGNED_OR_NOT
#undef WARPLAB_SIMD_FAMILY
