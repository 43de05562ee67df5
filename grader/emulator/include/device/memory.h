// Loads and stores with hints for the caches, and conversions between address spaces.
#pragma once
#include <stddef.h>

#include "../vector_types.h"

namespace __warplab {

template <class T>
struct Named {
  using Type = T;
};

}  // namespace __warplab

// A value is moved as the integers of its size, in one instruction.
#define WARPLAB_LOAD(name, instruction)                                                   \
  template <class T>                                                                      \
  WARPLAB_DEVICE T name(const T* address) {                                               \
    if constexpr (__is_same(T, float)) {                                                  \
      float value;                                                                        \
      asm volatile(instruction ".f32 %0, [%1];" : "=f"(value) : "l"(address) : "memory"); \
      return value;                                                                       \
    } else if constexpr (sizeof(T) == 1) {                                                \
      unsigned short bits;                                                                \
      asm volatile(instruction ".u8 %0, [%1];" : "=h"(bits) : "l"(address) : "memory");   \
      return __builtin_bit_cast(T, static_cast<unsigned char>(bits));                     \
    } else if constexpr (sizeof(T) == 2) {                                                \
      unsigned short bits;                                                                \
      asm volatile(instruction ".u16 %0, [%1];" : "=h"(bits) : "l"(address) : "memory");  \
      return __builtin_bit_cast(T, bits);                                                 \
    } else if constexpr (sizeof(T) == 4) {                                                \
      unsigned bits;                                                                      \
      asm volatile(instruction ".u32 %0, [%1];" : "=r"(bits) : "l"(address) : "memory");  \
      return __builtin_bit_cast(T, bits);                                                 \
    } else if constexpr (sizeof(T) == 8) {                                                \
      unsigned long long bits;                                                            \
      asm volatile(instruction ".u64 %0, [%1];" : "=l"(bits) : "l"(address) : "memory");  \
      return __builtin_bit_cast(T, bits);                                                 \
    } else {                                                                              \
      uint4 bits;                                                                         \
      asm volatile(instruction ".v4.u32 {%0, %1, %2, %3}, [%4];"                          \
                   : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)               \
                   : "l"(address)                                                         \
                   : "memory");                                                           \
      return __builtin_bit_cast(T, bits);                                                 \
    }                                                                                     \
  }

WARPLAB_LOAD(__ldg, "ld.global.nc")
WARPLAB_LOAD(__ldca, "ld.global.ca")
WARPLAB_LOAD(__ldcg, "ld.global.cg")
WARPLAB_LOAD(__ldcs, "ld.global.cs")
WARPLAB_LOAD(__ldlu, "ld.global.lu")
WARPLAB_LOAD(__ldcv, "ld.global.cv")

// The emulator has no caches, so these are ordinary stores.
#define WARPLAB_STORE(name)                                                        \
  template <class T>                                                               \
  WARPLAB_DEVICE void name(T* address, typename __warplab::Named<T>::Type value) { \
    *address = value;                                                              \
  }

WARPLAB_STORE(__stwb)
WARPLAB_STORE(__stcg)
WARPLAB_STORE(__stcs)
WARPLAB_STORE(__stwt)

#define WARPLAB_ADDRESS_SPACE(name, test, space, number)                                                    \
  WARPLAB_DEVICE size_t __cvta_generic_to_##name(const void* pointer) {                                     \
    return (size_t)(__attribute__((address_space(number))) const void*)pointer;                             \
  }                                                                                                         \
  WARPLAB_DEVICE void* __cvta_##name##_to_generic(size_t address) {                                         \
    return (void*)(__attribute__((address_space(number))) void*)address;                                    \
  }                                                                                                         \
  WARPLAB_DEVICE unsigned test(const void* pointer) {                                                       \
    unsigned result;                                                                                        \
    asm("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(result) : "l"(pointer)); \
    return result;                                                                                          \
  }

WARPLAB_ADDRESS_SPACE(global, __isGlobal, "global", 1)
WARPLAB_ADDRESS_SPACE(shared, __isShared, "shared", 3)
WARPLAB_ADDRESS_SPACE(constant, __isConstant, "const", 4)
WARPLAB_ADDRESS_SPACE(local, __isLocal, "local", 5)

#undef WARPLAB_LOAD
#undef WARPLAB_STORE
#undef WARPLAB_ADDRESS_SPACE
