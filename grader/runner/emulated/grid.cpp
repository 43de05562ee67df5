// A launch: the device's limits, and which blocks run.
#include "grader/runner/emulated/grid.h"

#include <cstring>

#include "grader/runner/emulated/coverage.h"
#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/faults.h"
#include "grader/runner/emulated/races.h"
#include "grader/runner/emulated/scheduler.h"
#include "grader/runner/emulated/symbols.h"
#include "grader/runner/emulated/trace.h"
#include "grader/runner/launch_limits.h"
#include "grader/runner/report.h"

namespace emu {
namespace {

// A block of a tiled product at the ranked size costs about 27 million, and with 128x128 tiles 50 million or more.
constexpr std::int64_t block_budget = 56'000'000;
constexpr std::int64_t call_budget = 120'000'000;
// A launch this small runs whole even at the ranked size, since it may prepare a table for the next.
constexpr std::uint64_t small_grid_threads = 16384;
constexpr std::size_t most_parameter_bytes = 32764;

struct Current {
  Configuration configuration{1, 1};
  bool admitted = false;
  std::optional<Fault> refusal{};
} current;

std::int64_t call_budget_left = 0;

std::optional<Fault> refusal_by_kernel(const KernelInfo& kernel, unsigned most_threads) {
  const dim3& block = current.configuration.block;
  if (block.x * block.y * block.z > most_threads) {
    return Fault{Kind::launch_failed,
                 {"a block of " + std::to_string(block.x * block.y * block.z) +
                  " threads is past the kernel's __launch_bounds__ of " + std::to_string(most_threads)}};
  }
  const std::size_t limit =
      kernel.raised_limit != 0 ? kernel.raised_limit + kernel.static_shared_bytes : cudaDeviceProp().sharedMemPerBlock;
  const std::size_t bytes = kernel.static_shared_bytes + current.configuration.shared_bytes;
  if (bytes <= limit && current.configuration.shared_bytes <= limit) return std::nullopt;
  return Fault{
      Kind::launch_failed,
      {std::to_string(bytes) + " bytes of shared memory a block are past the limit of " + std::to_string(limit)},
      {"a block gets 48 KiB, unless cudaFuncSetAttribute has raised that."}};
}

// On the host, the name of a device variable stands for a dummy, whose address is of no use to a kernel.
void check_arguments(const Argument* argument) {
  std::size_t total = 0;
  for (; argument->address != nullptr; ++argument) {
    total += argument->bytes;
    std::uintptr_t value = 0;
    if (argument->is_pointer) std::memcpy(&value, argument->address, sizeof value);
    const Region* const region = region_at(value);
    if (region != nullptr && region->variable && !region->address_taken &&
        (region->space == Space::global || region->space == Space::constant)) {
      fail(Kind::host_pointer, "the host's address of the device variable " + region->name + " is passed to a kernel",
           "use the variable by name in the kernel, or get its address with cudaGetSymbolAddress.");
    }
  }
  if (total > most_parameter_bytes) fail(Kind::compile_error, "a kernel's parameters take more than 32,764 bytes");
}

void refuse(Fault fault) {
  set_error(cudaErrorInvalidConfiguration);
  coverage.lose_count();
  if (!note_refused_launch()) return;
  fault.site = this_site();
  hold(fault);
  send_held();
}

bool run_numbered_block(const Body& body, std::uint64_t number) {
  const dim3& grid = current.configuration.grid;
  const uint3 index{static_cast<unsigned>(number % grid.x), static_cast<unsigned>(number / grid.x % grid.y),
                    static_cast<unsigned>(number / grid.x / grid.y)};
  return run_block(body, grid, current.configuration.block, index);
}

void run_sample(const Body& body, std::uint64_t blocks) {
  const dim3& shape = current.configuration.block;
  const std::uint64_t threads = std::uint64_t{shape.x} * shape.y * shape.z;
  const bool whole = blocks <= small_grid_threads / threads;
  const std::uint64_t count = whole ? blocks : std::min<std::uint64_t>(blocks, 2);
  const bool followed_gaps = execution.incomplete;
  for (std::uint64_t turn = 0; turn < count && !current.refusal; ++turn) {
    // The first, the last, and then those between. Even with no budget left, the kernel's own limits are checked.
    const std::int64_t granted = std::clamp<std::int64_t>(call_budget_left, 0, block_budget);
    execution.budget = granted;
    const bool finished = run_numbered_block(body, turn == 0 ? 0 : turn == 1 ? blocks - 1 : turn - 1);
    call_budget_left -= granted - execution.budget + static_cast<std::int64_t>(50 * threads);
    // After an incomplete launch, the next may read zeros that make it skip its work.
    if (!finished || followed_gaps) coverage.lose_count();
    coverage.end_block();
    if (!finished || count < blocks) execution.incomplete = true;
    if (granted == 0 || (!finished && turn > 0)) break;
  }
  coverage.end_launch(blocks - count);
  execution.budget = INT64_MAX;
}

}  // namespace

void begin_call(bool sampling) {
  execution.sampling = sampling;
  execution.incomplete = false;
  call_budget_left = call_budget;
  coverage = {};
}

void run_grid(const Configuration& configuration, void (*thread)(void*), void* closure, const Argument* arguments) {
  if (execution.thread != nullptr) warplab::report_unsupported("a launch from inside a kernel", this_site());
  const dim3& grid = configuration.grid;
  const dim3& block = configuration.block;
  warplab::count_launch({block.x, block.y, block.z});
  if (const auto refusal = warplab::refusal_of({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}))
    return refuse(*refusal);
  check_arguments(arguments);
  current = {configuration};
  dynamic_shared_region().bytes = std::min(configuration.shared_bytes, cudaDeviceProp().sharedMemPerBlockOptin);
  execution.launch_began = ++execution.now;
  execution.blocks.clear();
  execution.block_fenced.clear();
  begin_launch_races();
  const std::uint64_t blocks = std::uint64_t{grid.x} * grid.y * grid.z;
  if (execution.sampling) {
    run_sample({thread, closure}, blocks);
  } else {
    for (std::uint64_t number = 0; number < blocks && run_numbered_block({thread, closure}, number);) ++number;
  }
  if (current.refusal) refuse(*current.refusal);
}

void enter_kernel(unsigned most_threads, unsigned /*least_blocks*/, unsigned /*cluster_blocks*/) {
  if (execution.thread == nullptr || execution.thread->in_kernel) {
    fail(Kind::compile_error, "this kernel is called like a function", "launch it with <<<grid, block>>>.");
  }
  if (!std::exchange(current.admitted, true)) {
    const KernelInfo* const kernel = kernel_at(EMU_CALLER);
    current.refusal = refusal_by_kernel(kernel == nullptr ? KernelInfo{} : *kernel, most_threads);
    if (current.refusal) give_up_block();
    const dim3& block = current.configuration.block;
    if (tracing) trace_launch(EMU_CALLER, block.x * block.y * block.z, current.configuration.shared_bytes);
    if (trap.at == warplab::Trap::At::entry) warplab::stop_for_debugger();
  }
  start_checking();
}

}  // namespace emu
