// The tensor cores' warp-wide instructions. Each has a twin in plain CUDA, for GPUs below compute capability 7.5.
//
// A warp computes c[16×8] += a[16×k] · b[k×8], where a line of k values is eight 32-bit words: 32 bytes or 16 halves.
// All 32 lanes must call together. With g = lane / 4 and t = lane % 4, a lane holds:
//
//          word t   word 4 + t                                      column 2t   column 2t + 1
//   row g    a[0]      a[2]       column g   b[0]  b[1]     row g      c[0]         c[1]
//   g + 8    a[1]      a[3]                                 g + 8      c[2]         c[3]
#pragma once
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "device_inline.h"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750 && !defined(WARPLAB_PORTABLE)
#define WARPLAB_TENSOR_CORES __CUDA_ARCH__
#else
#define WARPLAB_TENSOR_CORES 0
#endif

namespace warplab {

WARPLAB_DEVICE_INLINE int lane_number() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
}

namespace twin {

// Two words are moved as one value. A product does not care in which order it meets them.
WARPLAB_DEVICE_INLINE unsigned long long words_of(int lane, unsigned low, unsigned high) {
  return __shfl_sync(~0U, static_cast<unsigned long long>(high) << 32 | low, lane);
}

template <class T>
WARPLAB_DEVICE_INLINE auto element(unsigned long long words, int index) {
  if constexpr (std::is_same_v<T, __half>) {
    return __half2float(__ushort_as_half(static_cast<unsigned short>(words >> (16 * index))));
  } else {
    return static_cast<int>(static_cast<T>(words >> (8 * index)));
  }
}

template <class A, class B, class Sum>
WARPLAB_DEVICE_INLINE void multiply_add(Sum (&c)[4], const unsigned (&a)[4], const unsigned (&b)[2]) {
  const int g = lane_number() / 4;
  const int t = lane_number() % 4;
  // The operands may lie in memory, and the instruction reads them once.
  const unsigned a0 = a[0], a1 = a[1], a2 = a[2], a3 = a[3], b0 = b[0], b1 = b[1];
  Sum upper_left = 0, upper_right = 0, lower_left = 0, lower_right = 0;
  for (int holder = 0; holder < 4; ++holder) {
    const unsigned long long upper = words_of(4 * g + holder, a0, a2);
    const unsigned long long lower = words_of(4 * g + holder, a1, a3);
    const unsigned long long left = words_of(8 * t + holder, b0, b1);
    const unsigned long long right = words_of(8 * t + 4 + holder, b0, b1);
    for (int i = 0; i < static_cast<int>(8 / sizeof(A)); ++i) {
      const Sum from_upper = element<A>(upper, i), from_lower = element<A>(lower, i);
      const Sum from_left = element<B>(left, i), from_right = element<B>(right, i);
      upper_left += from_upper * from_left;
      upper_right += from_upper * from_right;
      lower_left += from_lower * from_left;
      lower_right += from_lower * from_right;
    }
  }
  c[0] += upper_left;
  c[1] += upper_right;
  c[2] += lower_left;
  c[3] += lower_right;
}

}  // namespace twin

// Compute capability 7.5 has only smaller shapes, so it takes the product in parts.
#if WARPLAB_TENSOR_CORES >= 800
#define WARPLAB_MMA_BYTES(types)                                                                                  \
  asm("mma.sync.aligned.m16n8k32.row.col.s32." types ".s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])                                                            \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
#elif WARPLAB_TENSOR_CORES
#define WARPLAB_MMA_BYTES(types)                                                         \
  for (int i = 0; i < 4; ++i)                                                            \
  asm("mma.sync.aligned.m8n8k16.row.col.s32." types ".s32 {%0,%1}, {%2}, {%3}, {%0,%1};" \
      : "+r"(c[i % 2 * 2]), "+r"(c[i % 2 * 2 + 1])                                       \
      : "r"(a[i]), "r"(b[i / 2]))
#else
#define WARPLAB_MMA_BYTES(types) twin::multiply_add<A, B>(c, a, b)
#endif

// The product of bytes, which is exact. A and B are std::int8_t or std::uint8_t.
template <class A, class B>
WARPLAB_DEVICE_INLINE void multiply_add_bytes(int (&c)[4], const unsigned (&a)[4], const unsigned (&b)[2]) {
  static_assert(sizeof(A) == 1 && sizeof(B) == 1);
  // NOLINTBEGIN(bugprone-branch-clone): the branches are alike only in the twin
  if constexpr (std::is_signed_v<A> && std::is_signed_v<B>) {
    WARPLAB_MMA_BYTES("s8.s8");
  } else if constexpr (std::is_signed_v<A>) {
    WARPLAB_MMA_BYTES("s8.u8");
  } else if constexpr (std::is_signed_v<B>) {
    WARPLAB_MMA_BYTES("u8.s8");
  } else {
    WARPLAB_MMA_BYTES("u8.u8");
  }
  // NOLINTEND(bugprone-branch-clone)
}

#undef WARPLAB_MMA_BYTES

// The product of FP16 values, summed in FP32. The hardware may round its sums towards zero; the twin does not.
WARPLAB_DEVICE_INLINE void multiply_add_halves(float (&c)[4], const unsigned (&a)[4], const unsigned (&b)[2]) {
#if WARPLAB_TENSOR_CORES >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#elif WARPLAB_TENSOR_CORES
  for (int i = 0; i < 2; ++i) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(a[2 * i]), "r"(a[2 * i + 1]), "r"(b[i]));
  }
#else
  twin::multiply_add<__half, __half>(c, a, b);
#endif
}

// Each lane names 16 bytes of shared memory. words[i] becomes word t of the bytes that lane 8i + g named.
WARPLAB_DEVICE_INLINE void load_fragment(unsigned (&words)[4], const uint4* line) {
#if WARPLAB_TENSOR_CORES
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(line)))
               : "memory");
#else
  const int lane = lane_number();
  const uint4 own = *line;
  for (int i = 0; i < 4; ++i) {
    const unsigned long long low = twin::words_of(8 * i + lane / 4, own.x, own.y);
    const unsigned long long high = twin::words_of(8 * i + lane / 4, own.z, own.w);
    words[i] = (lane % 4 < 2 ? low : high) >> (lane % 2 * 32);
  }
#endif
}

// Clamps four sums to 0…255 and packs them, the first into the lowest byte.
WARPLAB_DEVICE_INLINE unsigned clamp_to_bytes(int first, int second, int third, int fourth) {
#if WARPLAB_TENSOR_CORES
  unsigned word = 0;
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(fourth), "r"(third));
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(second), "r"(first));
  return word;
#else
  const auto byte = [](int sum) { return static_cast<unsigned>(min(max(sum, 0), 255)); };
  return byte(first) | byte(second) << 8 | byte(third) << 16 | byte(fourth) << 24;
#endif
}

// Clamps two sums to int16 and packs them, the first into the lower half.
WARPLAB_DEVICE_INLINE unsigned clamp_to_shorts(int first, int second) {
#if WARPLAB_TENSOR_CORES
  unsigned word = 0;
  asm("cvt.pack.sat.s16.s32 %0, %1, %2;" : "=r"(word) : "r"(second), "r"(first));
  return word;
#else
  return __byte_perm(min(max(first, -32768), 32767), min(max(second, -32768), 32767), 0x5410);
#endif
}

}  // namespace warplab
