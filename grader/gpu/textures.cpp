// Arrays, texture objects and tensor maps.
#include <cuda.h>

#include <algorithm>

#include "grader/gpu/carry_out.h"

namespace warplab::gpu {
namespace {

constexpr std::size_t most_textures = 65536;
constexpr std::uint64_t longest_side = 1 << 20;  // more than any GPU allows

}  // namespace

Result carry_out(Session& session, const orders::CreateArray& order, Payload payload) {
  const auto format = orders::take<cudaChannelFormatDesc>(payload);
  refuse_unless(order.width <= longest_side && order.height <= longest_side);
  const std::int64_t bits = std::int64_t{format.x} + format.y + format.z + format.w;
  const std::size_t bytes =
      order.width * std::max<std::uint64_t>(order.height, 1) * (std::clamp<std::int64_t>(bits, 8, 128) / 8);
  refuse_unless(bytes <= session.memory.available(), cudaErrorMemoryAllocation);
  session.leaves_traces = true;  // an array is not wiped
  const orders::Handle handle = session.arrays.add(
      [&](cudaArray_t* array) { return cudaMallocArray(array, &format, order.width, order.height, order.flags); });
  session.memory.charge(session.array_bytes[handle] = bytes);
  return result_of(handle);
}

Result carry_out(Session& session, const orders::DestroyArray& order, Payload /*none*/) {
  if (order.array == 0) return {};
  session.arrays.remove(order.array);
  session.memory.refund(session.array_bytes.extract(order.array).mapped());
  return {};
}

Result carry_out(Session& session, const orders::CreateTexture& /*order*/, Payload payload) {
  auto resource = orders::take<cudaResourceDesc>(payload);
  const auto sampling = orders::take<cudaTextureDesc>(payload);
  refuse_unless(session.textures.size() < most_textures, cudaErrorMemoryAllocation);
  const auto number_of = [](const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); };
  if (resource.resType == cudaResourceTypeArray) {
    resource.res.array.array = session.arrays.at(number_of(resource.res.array.array));
  } else {
    refuse_unless(resource.resType == cudaResourceTypeLinear || resource.resType == cudaResourceTypePitch2D);
    session.memory.pointer_to(number_of(resource.res.linear.devPtr), 1);  // both kinds start with the pointer
  }
  cudaTextureObject_t texture = 0;
  pass_on(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  session.textures.insert(texture);
  return result_of(texture);
}

Result carry_out(Session& session, const orders::DestroyTexture& order, Payload /*none*/) {
  if (order.texture == 0) return {};
  refuse_unless(session.textures.erase(order.texture) != 0);
  return nothing_but(cudaDestroyTextureObject(order.texture));
}

Result carry_out(Session& /*session*/, const orders::EncodeTensorMap& order, Payload /*none*/) {
  refuse_unless(order.rank >= 1 && order.rank <= orders::EncodeTensorMap::highest_rank, CUDA_ERROR_INVALID_VALUE);
  CUtensorMap map{};
  const CUresult code = cuTensorMapEncodeTiled(
      &map, static_cast<CUtensorMapDataType>(order.type), order.rank, unchecked_pointer(order.address),
      order.sizes.data(), order.strides.data(), order.box.data(), order.steps.data(),
      static_cast<CUtensorMapInterleave>(order.interleave), static_cast<CUtensorMapSwizzle>(order.swizzle),
      static_cast<CUtensorMapL2promotion>(order.promotion), static_cast<CUtensorMapFloatOOBfill>(order.fill));
  refuse_unless(code == CUDA_SUCCESS, code);
  return result_of(map);
}

}  // namespace warplab::gpu
