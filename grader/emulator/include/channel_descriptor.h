// cudaCreateChannelDesc<T>(): the format of an array whose elements are T.
#pragma once
#include "cuda_runtime_api.h"

namespace __warplab {

// A scalar, or a vector's first member.
template <class T>
__host__ __device__ auto channel_of(T value) {
  if constexpr (__is_class(T)) {
    return value.x;
  } else {
    return value;
  }
}

template <class T>
using ChannelOf = decltype(channel_of(T{}));

}  // namespace __warplab

template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Channel = __warplab::ChannelOf<T>;
  constexpr int bits = 8 * sizeof(Channel);
  constexpr int channels = 8 * sizeof(T) / bits;
  if (channels == 3 || bits > 32) return {0, 0, 0, 0, cudaChannelFormatKindNone};
  const cudaChannelFormatKind kind = __is_same(Channel, float)  ? cudaChannelFormatKindFloat
                                     : Channel(-1) < Channel(1) ? cudaChannelFormatKindSigned
                                                                : cudaChannelFormatKindUnsigned;
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }
