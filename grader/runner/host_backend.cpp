// The back end of the CPU labs.
#include <cstdlib>
#include <cstring>
#include <vector>

#include "grader/runner/backend.h"

namespace warplab {
namespace {

using Allocation = std::unique_ptr<void, void (*)(void*)>;

Allocation allocate_exactly(std::size_t bytes) {
  void* memory = nullptr;
  if (posix_memalign(&memory, 256, bytes) != 0) throw GraderError("the runner cannot allocate its buffers");
  return {memory, std::free};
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

  Measurement call(const Request& /*request*/, const Arena& arena, const std::function<void()>& work) override {
    const int count = static_cast<int>(copies_.size());
    for (int index = 0; index < count; ++index) {
      std::memcpy(copies_[index].get(), arena.buffer(index).data(), arena.buffer(index).size());
    }
    work();
    for (int index = 0; index < count; ++index) {
      std::memcpy(arena.buffer(index).data(), copies_[index].get(), arena.buffer(index).size());
    }
    return {};
  }

 private:
  std::vector<Allocation> copies_;
};

}  // namespace

std::unique_ptr<Backend> make_backend() { return std::make_unique<HostBackend>(); }

bool is_device_access(const siginfo_t& /*signal*/) { return false; }

void report_backend_exception() {}

}  // namespace warplab
