// Copies and memsets. Host memory is read when the call is made, and written before it returns.
#include "grader/runner/report.h"
#include "grader/runner/stand_in/addresses.h"
#include "grader/runner/stand_in/device_link.h"
#include "grader/runner/stand_in/module.h"

namespace warplab::stand_in {
namespace {

using orders::CopyEnd;
using orders::Rank;

// The stream of an asynchronous call.
using Queue = std::optional<cudaStream_t>;

struct Operand {
  CopyEnd end;
  const void* pointer = nullptr;
};

struct Rows {
  std::size_t width;
  std::size_t height;
  Rank rank = Rank::pitched;
};

Rows one_row(std::size_t bytes) { return {bytes, 1, Rank::linear}; }

orders::Waiting waiting_for(Queue queue) {
  return queue ? orders::Waiting::asynchronous : orders::Waiting::synchronous;
}

Operand memory_at(const void* pointer, std::size_t pitch) {
  if (is_host_memory(pointer)) return {{CopyEnd::In::host, 0, pitch}, pointer};
  return {{CopyEnd::In::device, number_of(pointer), pitch}};
}

Operand symbol_at(const void* symbol, std::size_t bytes, std::size_t offset) {
  return {{CopyEnd::In::variable, variable_at(symbol), bytes, offset}};
}

Operand array_at(cudaArray_const_t array, std::size_t width, std::size_t offset, std::size_t row) {
  return {{CopyEnd::In::array, number_of(array), width, offset, row}};
}

cudaError_t copy(const Operand& to, const Operand& from, const Rows& rows, cudaMemcpyKind kind, Queue queue) {
  std::string_view payload;
  // The device refuses what is too large to be right, as when the size is negative.
  const std::uint64_t bytes = orders::span_of(from.end.pitch, rows.width, rows.height).value_or(0);
  if (from.end.in == CopyEnd::In::host && bytes <= orders::largest_payload) {
    const auto* const first = static_cast<const char*>(from.pointer);
    if (bytes > 0 && is_host_memory(first + bytes - 1)) payload = {first, bytes};
  }
  const Answer answer = ask(orders::Copy{to.end, from.end, rows.width, rows.height, number_of(queue.value_or(nullptr)),
                                         kind, rows.rank, waiting_for(queue)},
                            payload, "a copy of more than 256 MiB between host and device");
  for (std::size_t row = 0; !answer.result.empty() && row < rows.height; ++row)
    answer.result.copy(static_cast<char*>(const_cast<void*>(to.pointer)) + row * to.end.pitch, rows.width,
                       row * to.end.pitch);
  return answer.code;
}

cudaError_t set(void* pointer, std::size_t pitch, int value, const Rows& rows, Queue queue) {
  const std::uint64_t address = number_of(pointer);
  if (points_to_pinned_memory(orders::bytes_of(address))) report_unforwardable("a memset of pinned host memory");
  return ask(orders::Memset{address, pitch, rows.width, rows.height, number_of(queue.value_or(nullptr)), value,
                            rows.rank, waiting_for(queue)})
      .code;
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return copy(memory_at(to, bytes), memory_at(from, bytes), one_row(bytes), kind, {});
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(memory_at(to, bytes), memory_at(from, bytes), one_row(bytes), kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
                         std::size_t height, cudaMemcpyKind kind) {
  return copy(memory_at(to, to_pitch), memory_at(from, from_pitch), {width, height}, kind, {});
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(memory_at(to, to_pitch), memory_at(from, from_pitch), {width, height}, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind) {
  return copy(symbol_at(symbol, bytes, offset), memory_at(from, bytes), one_row(bytes), kind, {});
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(symbol_at(symbol, bytes, offset), memory_at(from, bytes), one_row(bytes), kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                                 cudaMemcpyKind kind) {
  return copy(memory_at(to, bytes), symbol_at(symbol, bytes, offset), one_row(bytes), kind, {});
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(memory_at(to, bytes), symbol_at(symbol, bytes, offset), one_row(bytes), kind, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, std::size_t offset, std::size_t row, const void* from,
                                std::size_t pitch, std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  return copy(array_at(array, width, offset, row), memory_at(from, pitch), {width, height}, kind, {});
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, std::size_t offset, std::size_t row, const void* from,
                                     std::size_t pitch, std::size_t width, std::size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy(array_at(array, width, offset, row), memory_at(from, pitch), {width, height}, kind, stream);
}

cudaError_t cudaMemset(void* pointer, int value, std::size_t bytes) {
  return set(pointer, bytes, value, one_row(bytes), {});
}

cudaError_t cudaMemsetAsync(void* pointer, int value, std::size_t bytes, cudaStream_t stream) {
  return set(pointer, bytes, value, one_row(bytes), stream);
}

cudaError_t cudaMemset2D(void* pointer, std::size_t pitch, int value, std::size_t width, std::size_t height) {
  return set(pointer, pitch, value, {width, height}, {});
}

cudaError_t cudaMemset2DAsync(void* pointer, std::size_t pitch, int value, std::size_t width, std::size_t height,
                              cudaStream_t stream) {
  return set(pointer, pitch, value, {width, height}, stream);
}
}

}  // namespace warplab::stand_in
