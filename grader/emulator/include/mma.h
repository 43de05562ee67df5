// nvcuda::wmma: products of small matrices that a warp holds together. Each function is one of clang's built-ins.
#pragma once
#include "cuda_bf16.h"
#include "cuda_fp16.h"

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;

namespace precision {
struct tf32;
}  // namespace precision

enum layout_t { mem_row_major, mem_col_major };

template <class Use, int rows, int columns, int depth, class Element, class Layout = void>
class fragment;

template <class Element, int count>
struct alignas(sizeof(Element) * count < 8 ? 4 : 8) __Elements {
  using element_type = Element;
  using storage_element_type = Element;
  enum { num_elements = count, num_storage_elements = count };

  Element x[count];
};

template <class Element, int count>
WARPLAB_DEVICE void fill_fragment(__Elements<Element, count>& part,
                                  const typename __warplab::Named<Element>::Type& value) {
#pragma unroll
  for (int index = 0; index < count; ++index) part.x[index] = value;
}

WARPLAB_DEVICE float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __uint_as_float(bits);
}

// `shape` is the three sides, in parentheses. The built-ins see the elements as an array of `Word`.
#define WARPLAB_SIDES(...) __VA_ARGS__

#define WARPLAB_OPERAND(Use, shape, Element, Stored, count, Word, load)                            \
  template <class Layout>                                                                          \
  class fragment<Use, WARPLAB_SIDES shape, Element, Layout> : public __Elements<Stored, count> {}; \
  template <class Layout>                                                                          \
  WARPLAB_DEVICE void load_matrix_sync(fragment<Use, WARPLAB_SIDES shape, Element, Layout>& part,  \
                                       const Stored* matrix, unsigned pitch) {                     \
    load((Word*)part.x, (const Word*)matrix, pitch, __is_same(Layout, col_major));                 \
  }

#define WARPLAB_ACCUMULATOR(shape, Element, count, Word, load, store)                                    \
  template <>                                                                                            \
  class fragment<accumulator, WARPLAB_SIDES shape, Element> : public __Elements<Element, count> {};      \
  template <class = void>                                                                                \
  WARPLAB_DEVICE void load_matrix_sync(fragment<accumulator, WARPLAB_SIDES shape, Element>& part,        \
                                       const Element* matrix, unsigned pitch, layout_t layout) {         \
    if (layout == mem_row_major) return load((Word*)part.x, (const Word*)matrix, pitch, 0);              \
    load((Word*)part.x, (const Word*)matrix, pitch, 1);                                                  \
  }                                                                                                      \
  template <class = void>                                                                                \
  WARPLAB_DEVICE void store_matrix_sync(Element* matrix,                                                 \
                                        const fragment<accumulator, WARPLAB_SIDES shape, Element>& part, \
                                        unsigned pitch, layout_t layout) {                               \
    if (layout == mem_row_major) return store((Word*)matrix, (Word*)part.x, pitch, 0);                   \
    store((Word*)matrix, (Word*)part.x, pitch, 1);                                                       \
  }

// Only products of integers can saturate.
#define WARPLAB_PRODUCT(shape, Element, Word, Result, ResultWord, Addend, AddendWord, multiply)                        \
  template <class LayoutA, class LayoutB>                                                                              \
  WARPLAB_DEVICE void mma_sync(fragment<accumulator, WARPLAB_SIDES shape, Result>& result,                             \
                               const fragment<matrix_a, WARPLAB_SIDES shape, Element, LayoutA>& left,                  \
                               const fragment<matrix_b, WARPLAB_SIDES shape, Element, LayoutB>& right,                 \
                               const fragment<accumulator, WARPLAB_SIDES shape, Addend>& addend,                       \
                               bool saturate = false) {                                                                \
    constexpr int layouts = 2 * __is_same(LayoutA, col_major) + __is_same(LayoutB, col_major);                         \
    if constexpr (__is_same(Result, int)) {                                                                            \
      if (saturate)                                                                                                    \
        return multiply((ResultWord*)result.x, (const Word*)left.x, (const Word*)right.x, (const AddendWord*)addend.x, \
                        layouts, __is_same(Result, int));                                                              \
    }                                                                                                                  \
    multiply((ResultWord*)result.x, (const Word*)left.x, (const Word*)right.x, (const AddendWord*)addend.x, layouts,   \
             0);                                                                                                       \
  }

#define WARPLAB_INTEGERS(name, shape, Element, type, in_a, in_b)                             \
  WARPLAB_OPERAND(matrix_a, shape, Element, Element, in_a, int, __imma_##name##_ld_a_##type) \
  WARPLAB_OPERAND(matrix_b, shape, Element, Element, in_b, int, __imma_##name##_ld_b_##type) \
  WARPLAB_PRODUCT(shape, Element, int, int, int, int, int, __imma_##name##_mma_##type)

// A lane has `in_a` and `in_b` elements of the operands, but always 16 of halves.
#define WARPLAB_SHAPE(name, shape, in_a, in_b)                                                        \
  WARPLAB_ACCUMULATOR(shape, __half, 8, int, __hmma_##name##_ld_c_f16, __hmma_##name##_st_c_f16)      \
  WARPLAB_ACCUMULATOR(shape, float, 8, float, __hmma_##name##_ld_c_f32, __hmma_##name##_st_c_f32)     \
  WARPLAB_ACCUMULATOR(shape, int, 8, int, __imma_##name##_ld_c, __imma_##name##_st_c_i32)             \
  WARPLAB_OPERAND(matrix_a, shape, __half, __half, 16, int, __hmma_##name##_ld_a)                     \
  WARPLAB_OPERAND(matrix_b, shape, __half, __half, 16, int, __hmma_##name##_ld_b)                     \
  WARPLAB_PRODUCT(shape, __half, int, __half, int, __half, int, __hmma_##name##_mma_f16f16)           \
  WARPLAB_PRODUCT(shape, __half, int, float, float, __half, int, __hmma_##name##_mma_f32f16)          \
  WARPLAB_PRODUCT(shape, __half, int, __half, int, float, float, __hmma_##name##_mma_f16f32)          \
  WARPLAB_PRODUCT(shape, __half, int, float, float, float, float, __hmma_##name##_mma_f32f32)         \
  WARPLAB_OPERAND(matrix_a, shape, __nv_bfloat16, __nv_bfloat16, in_a, int, __mma_bf16_##name##_ld_a) \
  WARPLAB_OPERAND(matrix_b, shape, __nv_bfloat16, __nv_bfloat16, in_b, int, __mma_bf16_##name##_ld_b) \
  WARPLAB_PRODUCT(shape, __nv_bfloat16, int, float, float, float, float, __mma_bf16_##name##_mma_f32) \
  WARPLAB_INTEGERS(name, shape, signed char, s8, in_a, in_b)                                          \
  WARPLAB_INTEGERS(name, shape, unsigned char, u8, in_a, in_b)

WARPLAB_SHAPE(m16n16k16, (16, 16, 16), 8, 8)
WARPLAB_SHAPE(m32n8k16, (32, 8, 16), 16, 4)
WARPLAB_SHAPE(m8n32k16, (8, 32, 16), 4, 16)

WARPLAB_ACCUMULATOR((16, 16, 8), float, 8, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
WARPLAB_OPERAND(matrix_a, (16, 16, 8), precision::tf32, float, 4, int, __mma_tf32_m16n16k8_ld_a)
WARPLAB_OPERAND(matrix_b, (16, 16, 8), precision::tf32, float, 4, int, __mma_tf32_m16n16k8_ld_b)
WARPLAB_PRODUCT((16, 16, 8), precision::tf32, int, float, float, float, float, __mma_tf32_m16n16k8_mma_f32)

WARPLAB_ACCUMULATOR((8, 8, 4), double, 2, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
WARPLAB_OPERAND(matrix_a, (8, 8, 4), double, double, 1, double, __dmma_m8n8k4_ld_a)
WARPLAB_OPERAND(matrix_b, (8, 8, 4), double, double, 1, double, __dmma_m8n8k4_ld_b)
WARPLAB_PRODUCT((8, 8, 4), double, double, double, double, double, double, __dmma_m8n8k4_mma_f64)

#undef WARPLAB_SIDES
#undef WARPLAB_OPERAND
#undef WARPLAB_ACCUMULATOR
#undef WARPLAB_PRODUCT
#undef WARPLAB_INTEGERS
#undef WARPLAB_SHAPE

}  // namespace nvcuda::wmma
