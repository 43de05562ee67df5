// Which blocks of a launch run, and when. They run one after another, unless they wait for each other.
#include <atomic>
#include <future>
#include <numeric>

#include "grader/emulator/checks/findings.h"
#include "grader/emulator/checks/streams.h"

namespace warplab::emulator {
namespace {

constexpr unsigned turns_in_a_row = 4;
constexpr std::uint64_t first_look_for_endless_loop = 1 << 22;  // instructions with no block ending
constexpr std::uint64_t warp_start_cost = 8;
constexpr std::size_t most_resident_bytes = std::size_t{256} << 20;
constexpr std::uint64_t most_sampled_blocks = 256;
constexpr std::uint64_t worth_sharing_out = 1 << 22;  // instructions

// The number of the next block to run. Nothing if there is none.
using BlockSource = std::function<std::optional<std::uint64_t>()>;

std::size_t most_resident(const Grid& grid) {
  const Block& block = *grid.resident[0];
  const std::size_t warp_bytes =
      sizeof(Warp) + sizeof(WarpOrder) + grid.code.slots * sizeof(Slot) + 2 * block.warps[0].local.size();
  return most_resident_bytes / (block.warps.size() * warp_bytes + 8 * block.shared.size() + Shadow::page_bytes);
}

// At a thread that can still run, if there is one.
[[noreturn]] void fail_where_it_runs(Grid& grid, Kind kind, const std::string& message, std::string_view hint = "") {
  std::vector<std::pair<Warp*, Path>> paths;
  for (Warp& warp : grid.resident[0]->warps) {
    for (const Path& path : warp.paths) paths.emplace_back(&warp, path);
  }
  std::stable_partition(paths.begin(), paths.end(), [](const auto& each) { return each.second.is == Path::Is::ready; });
  const auto& [warp, path] = paths.at(0);
  fail(grid.code.instructions[path.next], *warp, std::countr_zero(path.lanes), kind, message, hint);
}

class Run {
 public:
  Run(Grid& grid, std::uint64_t blocks) : grid_(grid), blocks_(blocks) {}

  // Runs blocks from the source until none is resident. It starts just one, unless that seems to wait for others.
  // Returns false if the source was empty.
  bool run_next(const BlockSource& source) {
    if (!start(source, 1)) return false;
    std::uint64_t since = grid_.spent;
    for (std::uint64_t next_look = first_look_for_endless_loop; !grid_.resident.empty();) {
      for (const auto& block : grid_.resident) run_block(*block, turns_in_a_row);
      if (retire()) {
        since = grid_.spent;
        next_look = first_look_for_endless_loop;
        continue;
      }
      const std::size_t resident = grid_.resident.size();
      const bool may_wait = grid_.code.communicates && resident < most_resident(grid_);
      const bool at_limit = is_past_limit() || grid_.now > Record::in_flight - (1 << 28);
      if (!at_limit && may_wait && start(source, std::min(resident, most_resident(grid_) - resident))) continue;
      if (!at_limit && grid_.spent - since < next_look) continue;
      next_look *= 2;
      if (is_endless(grid_)) fail_endless();
      if (!retire() && at_limit) stop();
    }
    return true;
  }

  bool is_past_limit() const { return grid_.machine.spent + grid_.spent > grid_.machine.settings.effort.instructions; }

  [[noreturn]] void stop() {
    Machine& machine = grid_.machine;
    if (machine.settings.effort.may_sample) throw Abandoned{};
    send_held(grid_);
    if (machine.first_error) throw FatalFault{*machine.first_error};
    const std::string what =
        "so much work: it stops after " + std::to_string(machine.spent + grid_.spent) + " instructions of a warp";
    if (!grid_.resident.empty()) fail_where_it_runs(grid_, Kind::unsupported, "the emulator cannot run " + what);
    throw FatalFault{{.kind = Kind::unsupported,
                      .message = {"the emulator cannot run " + what},
                      .site = grid_.work.site,
                      .warning = 1}};
  }

  std::uint64_t ended = 0;

 private:
  bool start(const BlockSource& source, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
      const std::optional<std::uint64_t> number = source();
      if (!number) return index > 0;
      start_block(grid_, *number);
      grid_.spent += warp_start_cost * grid_.resident.back()->warps.size();
    }
    return true;
  }

  // Returns whether any block has ended.
  bool retire() {
    for (std::unique_ptr<Block>& block : grid_.resident) {
      if (block->live == 0) grid_.spare.push_back(std::move(block));
    }
    const std::size_t count = std::erase(grid_.resident, nullptr);
    if (count == 0) return false;
    ended += count;
    grid_.output.end_block();
    if (!grid_.held.empty()) send_held(grid_);
    return true;
  }

  [[noreturn]] void fail_endless() {
    if (grid_.code.communicates && grid_.code.control_reads_memory) {
      if (ended + grid_.resident.size() < blocks_) {
        if (grid_.machine.settings.effort.may_sample) throw Abandoned{};
        fail_where_it_runs(grid_, Kind::unsupported, "the emulator cannot run so many blocks that wait for each other");
      }
      if (grid_.launch.others_may_run)
        fail_where_it_runs(grid_, Kind::unsupported,
                           "the emulator cannot run a kernel that waits for the host or for another stream");
    }
    fail_where_it_runs(grid_, Kind::timeout, "this loop never ends",
                       "nothing in it changes what its condition depends on.");
  }

  Grid& grid_;
  std::uint64_t blocks_;
};

// The last block, the other corners, and then some from all over the grid. Block 0 has run.
std::vector<std::uint64_t> sample_of(const Launch& launch, std::uint64_t blocks, std::uint64_t count) {
  std::vector<std::uint64_t> sample{0};
  const auto add = [&](std::uint64_t number) {
    if (sample.size() <= count && std::find(sample.begin(), sample.end(), number) == sample.end())
      sample.push_back(number);
  };
  for (const std::uint64_t corner : {blocks - 1, std::uint64_t{launch.grid[0] - 1}, blocks - launch.grid[0]})
    add(corner);
  for (std::uint64_t turn = 1; turn <= 4 * count; ++turn) add((turn * 0x9e37'79b9'7f4a'7c15 >> 8) % blocks);
  sample.erase(sample.begin());
  return sample;
}

Grid make_grid(Machine& machine, const Launch& launch, Work& work, Unordered unordered) {
  Grid grid{machine, launch, *launch.kernel->code, work, unordered, machine.settings.listeners};
  grid.regions.resize(grid.code.instructions.size());
  grid.now = grid.horizon = work.first_tick;
  for (const Work* const other : unordered) {
    if (other->is == Work::Is::kernel) grid.horizon = std::min(grid.horizon, other->first_tick);
  }
  return grid;
}

// Runs the blocks from `first` on, on several cores.
void share_out(Grid& whole, std::uint64_t first, std::uint64_t blocks) {
  std::atomic<std::uint64_t> next = first;
  const BlockSource source = [&]() -> std::optional<std::uint64_t> {
    const std::uint64_t number = next++;
    return number < blocks ? std::optional(number) : std::nullopt;
  };
  const auto work = [&] {
    Grid grid = make_grid(whole.machine, whole.launch, whole.work, {});
    grid.alone = false;
    try {
      for (Run run(grid, blocks); run.run_next(source);) {
        if (run.is_past_limit()) run.stop();
      }
    } catch (...) {
      next = blocks;
      throw;
    }
    const std::lock_guard lock(whole.machine.reporting);
    close_regions(grid);
    whole.spent += grid.spent;
  };
  std::vector<std::future<void>> workers;
  for (unsigned core = 0; core < whole.machine.settings.effort.cores; ++core)
    workers.push_back(std::async(std::launch::async, work));
  for (std::future<void>& worker : workers) worker.get();
}

// Returns how many blocks have ended.
std::uint64_t run_blocks(Grid& grid, Run& run, std::uint64_t blocks) {
  const Effort& effort = grid.machine.settings.effort;
  std::uint64_t next = 0;
  const BlockSource in_order = [&] { return next < blocks ? std::optional(next++) : std::nullopt; };
  run.run_next(in_order);
  const double estimate =
      static_cast<double>(grid.spent) / static_cast<double>(run.ended) * static_cast<double>(blocks);
  const std::uint64_t left = effort.instructions - std::min(effort.instructions, grid.machine.spent);
  if (effort.may_sample && next == 1 && estimate > static_cast<double>(left)) {
    const std::vector<std::uint64_t> sample =
        sample_of(grid.launch, blocks, std::clamp<std::uint64_t>(left / 2 / grid.spent, 1, most_sampled_blocks));
    auto chosen = sample.begin();
    const BlockSource from_sample = [&] { return chosen != sample.end() ? std::optional(*chosen++) : std::nullopt; };
    while (run.run_next(from_sample) && !run.is_past_limit()) {
    }
    return run.ended;
  }
  if (effort.cores > 1 && estimate > worth_sharing_out && !grid.code.communicates && grid.listeners.empty()) {
    share_out(grid, next, blocks);
    return blocks;
  }
  while (!run.is_past_limit() && run.run_next(in_order)) {
  }
  if (run.ended < blocks && !effort.may_sample) run.stop();
  return run.ended;
}

}  // namespace

void run_launch(Machine& machine, const Launch& launch, Work& work, Unordered unordered) {
  work.first_tick = ++machine.now;
  Grid grid = make_grid(machine, launch, work, unordered);
  const std::uint64_t blocks = launch.blocks();
  Run run(grid, blocks);
  std::uint64_t ended = 0;
  try {
    ended = run_blocks(grid, run, blocks);
  } catch (const Abandoned&) {
    send_held(grid);
  }
  close_regions(grid);
  work.last_tick = machine.now = grid.now;
  machine.spent += grid.spent;
  machine.shared_memory_read = machine.shared_memory_read || grid.shared_memory_read;
  machine.sampling.add_launch(grid.output, blocks - ended, ended == blocks || (ended > 0 && !grid.code.communicates));
}

}  // namespace warplab::emulator
