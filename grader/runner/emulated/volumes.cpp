// The copies and memsets that the stand-in lacks, as orders in two dimensions.
#include <algorithm>

#include "grader/runner/emulated/carry_out.h"
#include "grader/runner/emulated/textures.h"

namespace warplab::emulated {
namespace {

using orders::CopyEnd;
using orders::Rank;
using orders::Waiting;

CopyEnd in_memory(const void* pointer, std::size_t pitch) { return {CopyEnd::In::device, number_of(pointer), pitch}; }

CopyEnd in_array(cudaArray_const_t array, std::size_t width, std::size_t offset, std::size_t row) {
  return {CopyEnd::In::array, number_of(array), width, offset, row};
}

// An array is measured in elements, and other memory in bytes.
CopyEnd plane_of(cudaArray_t array, const cudaPitchedPtr& memory, const cudaPos& start, const cudaExtent& extent,
                 std::size_t plane) {
  refuse_unless((array == nullptr) != (memory.ptr == nullptr), cudaErrorInvalidValue,
                "give either an array or a pointer for each end, and clear the other.");
  const std::size_t rows = array != nullptr ? array_of(number_of(array)).extent[1] : memory.ysize;
  refuse_unless(start.y + extent.height <= rows || (array == nullptr && start.z + extent.depth == 1),
                cudaErrorInvalidValue, "the copy has more rows than a plane.");
  const std::size_t row = (start.z + plane) * rows + start.y;
  if (array != nullptr) return in_array(array, 0, start.x * array_of(number_of(array)).element_bytes, row);
  return {CopyEnd::In::device, number_of(memory.ptr) + row * memory.pitch + start.x, memory.pitch};
}

cudaError_t copy_volume(const cudaMemcpy3DParms* given, cudaStream_t stream, Waiting waiting) {
  if (given == nullptr) return stand_in::refuse(cudaErrorInvalidValue);
  return attempt([&, copy = *given] {
    cudaArray_t array = copy.srcArray != nullptr ? copy.srcArray : copy.dstArray;
    const std::size_t width = copy.extent.width * (array != nullptr ? array_of(number_of(array)).element_bytes : 1);
    for (std::size_t plane = 0; plane < copy.extent.depth; ++plane) {
      carry_out(orders::Copy{plane_of(copy.dstArray, copy.dstPtr, copy.dstPos, copy.extent, plane),
                             plane_of(copy.srcArray, copy.srcPtr, copy.srcPos, copy.extent, plane), width,
                             copy.extent.height, number_of(stream), copy.kind, Rank::pitched, waiting},
                {});
    }
  });
}

cudaError_t set_volume(const cudaPitchedPtr& memory, int value, const cudaExtent& extent, cudaStream_t stream,
                       Waiting waiting) {
  return attempt([&] {
    for (std::size_t plane = 0; plane < extent.depth; ++plane) {
      carry_out(orders::Memset{number_of(memory.ptr) + plane * memory.ysize * memory.pitch, memory.pitch, extent.width,
                               extent.height, number_of(stream), value, Rank::pitched, waiting},
                {});
    }
  });
}

cudaError_t copy_plane(const CopyEnd& to, const CopyEnd& from, std::size_t width, std::size_t height, Rank rank,
                       cudaMemcpyKind kind) {
  return stand_in::ask(orders::Copy{to, from, width, height, 0, kind, rank, Waiting::synchronous}).code;
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy_volume(copy, nullptr, Waiting::synchronous); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copy_volume(copy, stream, Waiting::asynchronous);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  return set_volume(pointer, value, extent, nullptr, Waiting::synchronous);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent, cudaStream_t stream) {
  return set_volume(pointer, value, extent, stream, Waiting::asynchronous);
}

cudaError_t cudaMemcpyToArray(cudaArray_t array, std::size_t offset, std::size_t row, const void* from,
                              std::size_t bytes, cudaMemcpyKind kind) {
  return copy_plane(in_array(array, bytes, offset, row), in_memory(from, bytes), bytes, 1, Rank::linear, kind);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t array, std::size_t offset, std::size_t row,
                                std::size_t bytes, cudaMemcpyKind kind) {
  return copy_plane(in_memory(to, bytes), in_array(array, bytes, offset, row), bytes, 1, Rank::linear, kind);
}

cudaError_t cudaMemcpy2DFromArray(void* to, std::size_t pitch, cudaArray_const_t array, std::size_t offset,
                                  std::size_t row, std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  return copy_plane(in_memory(to, pitch), in_array(array, width, offset, row), width, height, Rank::pitched, kind);
}
}

}  // namespace warplab::emulated
