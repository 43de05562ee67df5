// The back end of the CUDA labs in the emulator. The engine works on the arena's buffers where they lie.
#include "grader/runner/backend.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "grader/emulator/checks/counters.h"
#include "grader/emulator/debugger/debugger.h"
#include "grader/protocol/blank_outputs.h"
#include "grader/runner/emulated/allocation.h"
#include "grader/runner/emulated/copies.h"
#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/host_time.h"
#include "grader/runner/emulated/page_guards.h"
#include "grader/runner/emulated/streams.h"
#include "grader/runner/report.h"

namespace warplab::emulated {
namespace {

Region& adopt_buffer(const Buffer& buffer, std::span<std::byte> bytes) {
  Region& region =
      engine().memory().adopt(bytes.data(), bytes.size(), Region::Is::global, std::string(buffer.name.view()));
  region.output = buffer.kind == BufferKind::output && buffer.has_oracle();
  if (buffer.is_output() && buffer.extent.pitch != buffer.extent.columns) {
    region.row_bytes = buffer.extent.columns * buffer.element_bytes();
    region.pitch = buffer.extent.pitch * buffer.element_bytes();
  }
  return region;
}

emulator::Settings settings_for(const Request& request) {
  emulator::Settings settings{request.effort, request.lenient};
  for (int index = 0; index < request.call.buffer_count(); ++index) {
    const Extent& extent = request.call.buffer(index).extent;
    settings.longest_side = std::max({settings.longest_side, extent.rows, extent.columns});
    settings.most_elements = std::max(settings.most_elements, extent.rows * extent.columns);
  }
  return settings;
}

// As a runner on a GPU does, after any of the student's code.
void await_student_work() {
  wait_for_device();
  report_unnoticed_error();
}

class EmulatedBackend : public Backend {
 public:
  // The lab's function that prepares may follow, and gets an allowance of its own.
  Pointers lay_out(const Request& request, const Arena& arena) override {
    Pointers pointers{};
    attempt([&] {
      await_student_work();
      for (Region* region : regions_) engine().memory().free(*region);
      regions_.clear();
      for (int index = 0; index < request.call.buffer_count(); ++index) {
        pointers.at(index) = arena.buffer(index).data();
        if (request.host_pointers) continue;
        regions_.push_back(&adopt_buffer(request.call.buffer(index), arena.buffer(index)));
        pointers.at(index) = reinterpret_cast<void*>(regions_.back()->address);
      }
      engine().begin_call({.effort = {.instructions = request.effort.instructions}});
    });
    limit_host_time(request.host_seconds);
    return pointers;
  }

  Measurement call(const Request& request, const Arena& arena, const std::function<void()>& work) override {
    fill_outputs_on_use(request, arena);
    attempt([&] { begin_call(request); });
    limit_host_time(request.host_seconds);
    work();
    limit_host_time(request.host_seconds);  // for the lab's function that releases
    Measurement measurement;
    attempt([&] { measurement = end_call(request); });
    return measurement;
  }

  void finish() override {
    attempt([] { await_student_work(); });
  }

  // The next request may unmap the arena, so no guard must be left on it.
  void end_request() override {
    attempt([] { wait_for_device(); });
  }

 private:
  void fill_outputs_on_use(const Request& request, const Arena& arena) {
    const auto blank =
        request.blank_outputs ? std::make_shared<BlankOutputs>(arena, request.call, *request.blank_outputs) : nullptr;
    for (int index = 0; index < std::ssize(regions_); ++index) {
      regions_[index]->fill_on_use = nullptr;
      if (blank && blank->includes(index))
        regions_[index]->fill_on_use = [blank, index](std::uint64_t offset, std::uint64_t bytes) {
          blank->fill(index, offset, bytes);
        };
    }
  }

  void begin_call(const Request& request) {
    for (int index = 0; index < std::ssize(regions_); ++index) {
      regions_[index]->untouched_input = request.call.buffer(index).kind == BufferKind::input;
      regions_[index]->trapped = index == request.trap.buffer;
    }
    take_transferred_bytes();
    trust_errors();
    begin_findings(request.trap);
    // The alarm is there to hand an endless loop to gdb. In a kernel, the engine finds one by itself.
    const bool under_gdb = std::getenv("WARPLAB_DEBUGGER") != nullptr;
    if (!under_gdb) alarm(0);
    emulator::Settings settings = settings_for(request);
    if (request.trace) settings.listeners.push_back(&the<emulator::Counters>());
    debugger_.reset();
    if (request.trap.at != Trap::At::nowhere && !under_gdb) {
      debugger_ = std::make_unique<emulator::Debugger>(
          request.trap, [](std::string_view text) { std::ofstream(debugger_report, std::ios::app) << text; });
      settings.listeners.push_back(debugger_.get());
    }
    in_engine([&] { engine().begin_call(settings); });
  }

  Measurement end_call(const Request& request) {
    Measurement measurement;
    // A refused launch is reason enough for an output that is not filled.
    if (!launch_was_refused()) in_engine([&] { measurement.outcome = engine().end_call(); });
    if (debugger_) in_engine([&] { debugger_->finish(); });
    if (request.trace) in_engine([] { the<emulator::Counters>().write_report(counters_report); });
    await_student_work();
    if (const std::optional<Fault> fault = request.must_free ? leak() : std::nullopt) fail(*fault);
    measurement.transferred_bytes = request.host_pointers ? 0 : take_transferred_bytes();
    measurement.shared_memory_read = engine().shared_memory_read() ? 1 : 0;
    return measurement;
  }

  std::vector<Region*> regions_;
  std::unique_ptr<emulator::Debugger> debugger_;
};

}  // namespace
}  // namespace warplab::emulated

std::unique_ptr<warplab::Backend> warplab::make_backend() {
  emulated::watch_host_accesses();
  return std::make_unique<emulated::EmulatedBackend>();
}
