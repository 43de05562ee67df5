// All that one file has on the GPU. When the session ends, its memory is wiped and all that it has made is destroyed.
#pragma once
#include <map>
#include <set>
#include <string>
#include <vector>

#include "grader/gpu/handles.h"
#include "grader/gpu/memory.h"
#include "grader/gpu/module.h"

namespace warplab::gpu {

struct Answer {
  orders::AnswerHeader header{};
  std::string result{};
};

// Whether a file may have streams that do not wait for the default one. The clock of events would miss their work.
enum class SideStreams { allowed, blocking };

struct Session {
  Session(std::string fat_binary, std::string_view ptx, std::size_t memory_limit, Freed freed, SideStreams side_streams)
      : module(std::move(fat_binary), ptx),
        memory(memory_limit, freed),
        side_streams(side_streams),
        leaves_traces(module.uses_heap()) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Returns nothing for an order that wants no answer. Throws orders::Malformed.
  std::optional<Answer> answer(const orders::Received& received);

  // Also takes the runtime's own streams. Throws Refused.
  cudaStream_t stream(orders::Handle handle) const;

  Module module;
  Memory memory;
  Handles<cudaStream_t, cudaStreamDestroy> streams{4096};
  Handles<cudaEvent_t, cudaEventDestroy> events{65536};
  Handles<cudaArray_t, cudaFreeArray> arrays{4096};
  std::map<orders::Handle, std::size_t> array_bytes;
  std::size_t heap_bytes = 0;              // that the file has asked for
  std::set<cudaTextureObject_t> textures;  // kernels are given these, so they keep their real values
  SideStreams side_streams;
  bool leaves_traces;                   // in the context, so that no other file may follow it there
  std::uint64_t transferred_bytes = 0;  // between host and device
  std::int32_t queued_error = 0;

  // The driver reads as many arguments, each of as many bytes, as the kernel really has, whatever its PTX was taken to
  // say. These leave room for any.
  std::vector<char> argument_bytes = std::vector<char>(2 * orders::largest_arguments);
  std::vector<void*> arguments = std::vector<void*>(orders::largest_arguments, argument_bytes.data());
};

}  // namespace warplab::gpu
