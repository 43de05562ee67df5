// The back end of the CUDA labs in the emulator.
#include "grader/runner/backend.h"

#include <cstring>

#include "grader/runner/emulated/coverage.h"
#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/faults.h"
#include "grader/runner/emulated/grid.h"
#include "grader/runner/emulated/memory.h"
#include "grader/runner/emulated/scheduler.h"
#include "grader/runner/emulated/symbols.h"
#include "grader/runner/emulated/trace.h"

namespace warplab {
namespace {

emu::Region& allocate_for(const Buffer& buffer, bool is_output) {
  emu::Region* const region = emu::allocate_region(buffer.bytes(), emu::Space::global, std::string(buffer.name.view()));
  if (region == nullptr) emu::fail(Kind::out_of_memory, "the device's memory is used up", "free what you allocate.");
  region->output = is_output;
  if (is_output && buffer.extent.pitch != buffer.extent.columns) {
    region->row_bytes = buffer.extent.columns * buffer.element_bytes();
    region->pitch = buffer.extent.pitch * buffer.element_bytes();
  }
  return *region;
}

// Transport::drawn stands for the ranked size here. Its buffers hold zeros, and nothing goes back.
class EmulatedBackend : public Backend {
 public:
  Pointers lay_out(const Request& request, const Arena& arena) override {
    emu::report_unnoticed_error();
    emu::begin_call(request.transport == Transport::drawn);
    for (emu::Region* region : regions_) emu::free_region(*region);
    regions_.clear();
    host_buffers_.clear();
    Pointers pointers{};
    for (int index = 0; index < request.call.buffer_count(); ++index) {
      const Buffer& buffer = request.call.buffer(index);
      if (!request.host_pointers) {
        pointers.at(index) = regions_.emplace_back(&allocate_for(buffer, index == request.call.output_index()))->data();
      } else if (request.transport == Transport::drawn) {
        pointers.at(index) = host_buffers_.emplace_back(buffer.bytes() / sizeof(Line) + 1).data();
      } else {
        pointers.at(index) = arena.buffer(index).data();
      }
    }
    return pointers;
  }

  Measurement call(const Request& request, const Arena& arena, const std::function<void()>& work) override {
    const int copied = request.transport == Transport::drawn ? 0 : static_cast<int>(regions_.size());
    for (int index = 0; index < copied; ++index)
      std::memcpy(regions_[index]->data(), arena.buffer(index).data(), regions_[index]->bytes);
    for (emu::Region* region : regions_) region->untouched_input = !region->output;
    emu::execution.longest_side = emu::execution.most_elements = 0;
    for (int index = 0; index < request.call.buffer_count(); ++index) {
      const Extent& extent = request.call.buffer(index).extent;
      emu::execution.longest_side = std::max({emu::execution.longest_side, extent.rows, extent.columns});
      emu::execution.most_elements = std::max(emu::execution.most_elements, extent.rows * extent.columns);
    }
    emu::trap = request.trap;
    emu::begin_call(request.transport == Transport::drawn);
    emu::take_transferred_bytes();
    emu::tracing = request.trace;
    emu::execution.lenient = request.lenient;
    work();
    if (request.trace) emu::write_trace();
    emu::report_unnoticed_error();
    if (request.must_free) emu::report_leak();
    if (request.transport == Transport::drawn && !regions_.empty()) emu::coverage.report(*regions_.back());
    for (int index = 0; index < copied; ++index)
      std::memcpy(arena.buffer(index).data(), regions_[index]->data(), regions_[index]->bytes);
    return {.transferred_bytes = request.host_pointers ? 0 : emu::take_transferred_bytes(),
            .shared_memory_read = emu::execution.shared_read ? 1U : 0U};
  }

  void finish() override { emu::report_unnoticed_error(); }

 private:
  struct alignas(256) Line {
    std::array<char, 256> bytes;
  };

  std::vector<emu::Region*> regions_;
  std::vector<std::vector<Line>> host_buffers_;
};

}  // namespace

std::unique_ptr<Backend> make_backend() {
  emu::load_symbols();
  return std::make_unique<EmulatedBackend>();
}

bool is_device_access(const siginfo_t& signal) {
  return emu::execution.thread == nullptr && emu::in_device_heap(reinterpret_cast<std::uintptr_t>(signal.si_addr));
}

void annotate_crash(Fault& fault) {
  if (emu::execution.thread == nullptr) return;
  // What a block that was left out would have written may be what this one divides by, or asserts.
  if (emu::execution.incomplete && fault.kind == Kind::crash) emu::give_up_block();
  fault.site.remark = {"in " + emu::thread_name(emu::execution.thread->id)};
}

}  // namespace warplab
