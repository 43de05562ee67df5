// Reads through a texture object. The instruction always gives four channels of 32 bits, which are then narrowed.
#pragma once
#include <type_traits>

#include "../channel_descriptor.h"

namespace __warplab {

template <class T, class Wide>
WARPLAB_DEVICE T texel(Wide x, Wide y, Wide z, Wide w) {
  using Channel = ChannelOf<T>;
  if constexpr (sizeof(T) == sizeof(Channel)) {
    return T{Channel(x)};
  } else if constexpr (sizeof(T) == 2 * sizeof(Channel)) {
    return {Channel(x), Channel(y)};
  } else {
    static_assert(sizeof(T) == 4 * sizeof(Channel), "a texel has one, two or four channels");
    return {Channel(x), Channel(y), Channel(z), Channel(w)};
  }
}

}  // namespace __warplab

#define WARPLAB_FETCH_AS(Wide, constraint, instruction, coordinates, ...)                                \
  Wide red, green, blue, alpha;                                                                          \
  asm volatile(instruction " {%0, %1, %2, %3}, [%4, " coordinates "];"                                   \
               : "=" constraint(red), "=" constraint(green), "=" constraint(blue), "=" constraint(alpha) \
               : "l"(texture), __VA_ARGS__);                                                             \
  return __warplab::texel<T>(red, green, blue, alpha);

#define WARPLAB_FETCH(geometry, coordinate_type, ...)                                        \
  if constexpr (__is_same(__warplab::ChannelOf<T>, float)) {                                 \
    WARPLAB_FETCH_AS(float, "f", "tex." geometry ".v4.f32." coordinate_type, __VA_ARGS__)    \
  } else if constexpr (std::is_signed_v<__warplab::ChannelOf<T>>) {                          \
    WARPLAB_FETCH_AS(int, "r", "tex." geometry ".v4.s32." coordinate_type, __VA_ARGS__)      \
  } else {                                                                                   \
    WARPLAB_FETCH_AS(unsigned, "r", "tex." geometry ".v4.u32." coordinate_type, __VA_ARGS__) \
  }

template <class T>
WARPLAB_DEVICE T tex1Dfetch(cudaTextureObject_t texture, int x) {
  WARPLAB_FETCH("1d", "s32", "{%5}", "r"(x))
}

template <class T>
WARPLAB_DEVICE T tex1D(cudaTextureObject_t texture, float x) {
  WARPLAB_FETCH("1d", "f32", "{%5}", "f"(x))
}

template <class T>
WARPLAB_DEVICE T tex2D(cudaTextureObject_t texture, float x, float y) {
  WARPLAB_FETCH("2d", "f32", "{%5, %6}", "f"(x), "f"(y))
}

template <class T>
WARPLAB_DEVICE T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  WARPLAB_FETCH("3d", "f32", "{%5, %6, %7, %7}", "f"(x), "f"(y), "f"(z))
}

#undef WARPLAB_FETCH_AS
#undef WARPLAB_FETCH

template <class T>
WARPLAB_DEVICE void tex1Dfetch(T* result, cudaTextureObject_t texture, int x) {
  *result = tex1Dfetch<T>(texture, x);
}

template <class T>
WARPLAB_DEVICE void tex1D(T* result, cudaTextureObject_t texture, float x) {
  *result = tex1D<T>(texture, x);
}

template <class T>
WARPLAB_DEVICE void tex2D(T* result, cudaTextureObject_t texture, float x, float y) {
  *result = tex2D<T>(texture, x, y);
}
