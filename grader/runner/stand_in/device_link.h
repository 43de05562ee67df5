// The stand-in's way to its device: a GPU process, or the emulated device in ../emulated. The calls that both serve do
// not know where their orders go.
#pragma once
#include <cuda_runtime_api.h>

#include <cstring>
#include <string>
#include <string_view>

#include "grader/protocol/orders.h"

namespace warplab::stand_in {

struct Answer {
  cudaError_t code = cudaSuccess;
  std::string result{};
};

// Waits for the answer, and keeps its error for cudaGetLastError. It does not return if the device cannot carry the
// order out; `call` then names the student's call.
Answer ask(const orders::Order& order, std::string_view payload = {}, const char* call = __builtin_FUNCTION());

// For an order whose code nobody looks at. It waits in a queue, so that the device gets such orders back to back.
void tell(const orders::Order& order, std::string_view payload = {});

// Sends all that waits in the queue.
void send_queue();

// For a call that the device cannot carry out.
[[noreturn]] void give_up(std::string_view call);

// Keeps an error that the stand-in has found by itself, and returns it.
cudaError_t refuse(cudaError_t code);

// This thread's, once the device has caught up with it.
cudaError_t& last_error();

// For an order whose result is one value.
template <class Value>
cudaError_t ask_for(Value* value, const orders::Order& order, std::string_view payload = {},
                    const char* call = __builtin_FUNCTION()) {
  if (value == nullptr) return refuse(cudaErrorInvalidValue);
  const Answer answer = ask(order, payload, call);
  if (answer.code == cudaSuccess) answer.result.copy(reinterpret_cast<char*>(value), orders::bytes_of(*value).size());
  return answer.code;
}

// A stream, an event or an array is its handle, passed off as a pointer. So is an address on the device.
inline std::uint64_t number_of(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

}  // namespace warplab::stand_in
