// The back end of the CPU labs.

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string>
#include <tuple>
#include <vector>

#include "grader/base/clock.h"
#include "grader/runner/backend.h"
#include "grader/runner/report.h"

// These two exist only in a program that is linked with AddressSanitizer.
[[gnu::weak]] void poison(const void* memory, std::size_t bytes) asm("__asan_poison_memory_region");
[[gnu::weak]] void unpoison(const void* memory, std::size_t bytes) asm("__asan_unpoison_memory_region");

namespace warplab {
namespace {

using Allocation = std::unique_ptr<void, void (*)(void*)>;

Allocation allocate_exactly(std::size_t bytes) {
  void* memory = nullptr;
  if (posix_memalign(&memory, 256, bytes) != 0) throw GraderError("the runner cannot allocate its buffers");
  return {memory, std::free};
}

void poison_padding(const Buffer& output, const void* memory) {
  const std::size_t used = output.extent.columns * output.element_bytes();
  const std::size_t pitch = output.extent.pitch * output.element_bytes();
  for (std::int64_t row = 0; row < output.extent.rows; ++row) {
    poison(static_cast<const std::byte*>(memory) + row * pitch + used, pitch - used);
  }
}

class HostBackend : public Backend {
 public:
  Pointers lay_out(const Request& request, const Arena& arena) override {
    copies_.clear();
    Pointers pointers{};
    for (int index = 0; index < request.call.buffer_count(); ++index) {
      pointers.at(index) = arena.buffer(index).data();
      if (request.transport != Transport::exact) continue;
      pointers.at(index) = copies_.emplace_back(allocate_exactly(arena.buffer(index).size())).get();
    }
    return pointers;
  }

  Measurement call(const Request& request, const Arena& arena, const std::function<void()>& work) override {
    const int count = static_cast<int>(copies_.size());
    for (int index = 0; index < count; ++index) {
      std::memcpy(copies_[index].get(), arena.buffer(index).data(), arena.buffer(index).size());
    }
    const std::vector<int> fenced =
        count > 0 && &poison != nullptr ? request.call.indices_where(&Buffer::is_output) : std::vector<int>{};
    for (const int index : fenced) poison_padding(request.call.buffer(index), copies_[index].get());
    if (request.trap.at == Trap::At::entry) stop_for_debugger();
    const Clock::time_point start = Clock::now();
    work();
    const Measurement measurement{.busy_us = microseconds_since(start)};
    for (const int index : fenced) unpoison(copies_[index].get(), request.call.buffer(index).bytes());
    for (int index = 0; index < count; ++index) {
      std::memcpy(arena.buffer(index).data(), copies_[index].get(), arena.buffer(index).size());
    }
    return measurement;
  }

 private:
  std::vector<Allocation> copies_;
};

}  // namespace

std::unique_ptr<Backend> make_backend() {
  // The sanitizers add the process's id to their log's name, and only the plain name leads out of a sandbox.
  const std::string with_id = std::string(sanitizer_log) + "." + std::to_string(getpid());
  if (&poison != nullptr && access(sanitizer_log, W_OK) == 0) std::ignore = symlink(sanitizer_log, with_id.c_str());
  return std::make_unique<HostBackend>();
}

bool is_device_access(const siginfo_t& /*signal*/) { return false; }

void annotate_crash(Fault& /*fault*/) {}

void report_backend_exception() {}

}  // namespace warplab
