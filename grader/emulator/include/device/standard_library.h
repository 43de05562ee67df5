// The standard headers that nvcc includes for every file, and the parts of them that a kernel may use.
#pragma once
#include <stddef.h>

#include "../host_defines.h"
#include "math.h"

extern "C" {
// The engine serves these calls, as the driver does.
__device__ void* malloc(size_t bytes) noexcept;
__device__ void free(void* pointer) noexcept;
__device__ void __assertfail(const char* condition, const char* file, unsigned line, const char* function,
                             size_t char_bytes);
}

// What the C library's assert calls.
WARPLAB_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  __assertfail(condition, file, line, function, 1);
}

WARPLAB_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
WARPLAB_DEVICE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

WARPLAB_DEVICE long long clock64() {
  long long cycles;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
  return cycles;
}

WARPLAB_DEVICE long clock() { return static_cast<unsigned>(clock64()); }

// The library's own using-declarations bring the other math functions into std.
namespace std {
using ::isfinite;
using ::isinf;
using ::isnan;
using ::signbit;
}  // namespace std

// nvcc lets a kernel use std::move, std::forward and std::initializer_list, but no other constexpr host function.
// The first header sets the library up, which the pragma must not touch.
#include <type_traits>
#pragma clang force_cuda_host_device begin
#include <initializer_list>
#pragma clang force_cuda_host_device end

namespace std {

template <class T>
WARPLAB_DEVICE constexpr remove_reference_t<T>&& move(T&& value) noexcept {
  return static_cast<remove_reference_t<T>&&>(value);
}

template <class T>
WARPLAB_DEVICE constexpr T&& forward(remove_reference_t<T>& value) noexcept {
  return static_cast<T&&>(value);
}

}  // namespace std

// In CUDA, clang 14 crashes on a struct that holds the constrained std::pair of C++20, as <regex> has one.
#if __clang_major__ < 15
#include <bits/move.h>

#include <compare>
#pragma push_macro("__cpp_lib_concepts")
#undef __cpp_lib_concepts
#include <bits/stl_pair.h>
#pragma pop_macro("__cpp_lib_concepts")
#endif

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

// An editor's clang has brought its own.
#ifndef __CLANG_CUDA_WRAPPERS_NEW
WARPLAB_DEVICE void* operator new(size_t bytes) { return ::malloc(bytes); }
WARPLAB_DEVICE void* operator new[](size_t bytes) { return ::malloc(bytes); }
WARPLAB_DEVICE void* operator new(size_t, void* place) noexcept { return place; }
WARPLAB_DEVICE void* operator new[](size_t, void* place) noexcept { return place; }
WARPLAB_DEVICE void operator delete(void* pointer) noexcept { ::free(pointer); }
WARPLAB_DEVICE void operator delete[](void* pointer) noexcept { ::free(pointer); }
WARPLAB_DEVICE void operator delete(void* pointer, size_t) noexcept { ::free(pointer); }
WARPLAB_DEVICE void operator delete[](void* pointer, size_t) noexcept { ::free(pointer); }
#endif

// The host has these only from CUDA.
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
