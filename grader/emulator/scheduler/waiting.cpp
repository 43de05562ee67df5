#include "grader/emulator/scheduler/waiting.h"

#include "grader/emulator/checks/findings.h"
#include "grader/emulator/checks/synchronisation.h"

namespace warplab::emulator {
namespace {

const Instruction& instruction_of(const Warp& warp, const Path& path) { return code_of(warp).instructions[path.next]; }

const Lanes* masks_of(const Instruction& instruction, Warp& warp) {
  return warp.values<Lanes>(instruction.operands.back());
}

void offer(const Instruction& instruction, Warp& warp, Lanes lanes) {
  if (instruction.offset == 0) return;
  const Register source = instruction.operands[instruction.operands.size() - 2];
  for_lanes(lanes, [&](unsigned lane) {
    warp.offered[lane] =
        instruction.offset == 8 ? warp.values<std::uint64_t>(source)[lane] : warp.values<std::uint32_t>(source)[lane];
  });
}

// The lanes that wait at an instruction of the same kind, with that mask.
Lanes gathered(Warp& warp, Handler kind, Lanes mask) {
  Lanes lanes = 0;
  for (const Path& path : warp.paths) {
    const Instruction& instruction = instruction_of(warp, path);
    if (path.is != Path::Is::waiting_for_lanes || instruction.run != kind) continue;
    for_lanes(path.lanes, [&](unsigned lane) { lanes |= masks_of(instruction, warp)[lane] == mask ? 1U << lane : 0; });
  }
  return lanes;
}

void run_together(Warp& warp, Lanes group) {
  const std::vector<Path> paths = std::exchange(warp.paths, {});
  warp.partners = group;
  for (const Path& path : paths) {
    if ((path.lanes & group) != 0) offer(instruction_of(warp, path), warp, path.lanes & group);
  }
  for (const Path& path : paths) {
    if ((path.lanes & ~group) != 0) add_path(warp, {path.next, path.lanes & ~group, path.depth, path.is});
    if ((path.lanes & group) == 0) continue;
    instruction_of(warp, path).run(instruction_of(warp, path), warp, path.lanes & group);
    add_path(warp, {path.next + 1, path.lanes & group, path.depth});
  }
}

BarrierForm form_of(const Instruction& instruction) {
  return {static_cast<BarrierForm::Is>(instruction.options[0]), instruction.options[1] != 0};
}

// Its sources follow the result that a reduction has.
std::uint32_t barrier_source(Warp& warp, const Path& path, unsigned index, unsigned lane) {
  const Instruction& instruction = instruction_of(warp, path);
  return warp.values<std::uint32_t>(
      instruction.operands[index + (form_of(instruction).is > BarrierForm::Is::arrive ? 1 : 0)])[lane];
}

unsigned barrier_number(Warp& warp, const Path& path) {
  return barrier_source(warp, path, 0, std::countr_zero(path.lanes)) % 16;
}

struct Waiter {
  Warp* warp;
  const Path* path;

  Site site() const {
    const unsigned lane = std::countr_zero(path->lanes);
    Site site = site_of(instruction_of(*warp, *path), *warp, lane);
    site.remark = {thread_name(warp->block->grid.launch, warp->block->number, warp->number * warp_lanes + lane) +
                   " waits here"};
    return site;
  }
};

[[noreturn]] void fail_apart(const Waiter& waiting, const Waiter& absent) {
  // The races and unwritten reads of this block follow from the barrier that was missed.
  waiting.warp->block->grid.held.clear();
  const bool lanes = waiting.path->is == Path::Is::waiting_for_lanes;
  fail(instruction_of(*waiting.warp, *waiting.path), *waiting.warp, std::countr_zero(waiting.path->lanes),
       {Kind::divergent_barrier,
        {lanes ? "a lane that the mask names does not reach this warp operation"
               : "the live threads of a block do not all reach this barrier"},
        {"move it out of the branch or loop that only some threads take."},
        waiting.site(),
        absent.path == waiting.path ? Site{} : absent.site()},
       "");
}

// The compiler may make several copies of one __syncthreads, so the lines decide.
void require_one_barrier(Block& block) {
  const Code& code = block.grid.code;
  std::optional<Waiter> first;
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      if (!form_of(instruction_of(warp, path)).aligned) continue;
      if (!first) first = {&warp, &path};
      if (path.next == first->path->next) continue;
      const std::optional<SourceLine> one = code.own_line(first->path->next);
      const std::optional<SourceLine> other = code.own_line(path.next);
      if (one && other && one->text() != other->text()) fail_apart(*first, {&warp, &path});
    }
  }
}

void leave_barrier(Warp& warp, const Barrier& barrier) {
  for (Path& path : warp.paths) {
    const Instruction& instruction = instruction_of(warp, path);
    const BarrierForm::Is is = form_of(instruction).is;
    const std::uint32_t result = is == BarrierForm::Is::count ? barrier.votes
                                 : is == BarrierForm::Is::all
                                     ? static_cast<std::uint32_t>(barrier.votes == barrier.voters)
                                     : static_cast<std::uint32_t>(barrier.votes > 0);
    for_lanes(is > BarrierForm::Is::arrive ? path.lanes : 0,
              [&](unsigned lane) { warp.values<std::uint32_t>(instruction.operands[0])[lane] = result; });
    path = {path.next + 1, path.lanes, path.depth};
  }
}

}  // namespace

bool run_if_gathered(const Instruction& instruction, Warp& warp, const Path& path) {
  Lanes needed = warp.live;
  if (instruction.flow == Flow::named_lanes) {
    const Lanes* const masks = masks_of(instruction, warp);
    Lanes named = 0;
    for_lanes(path.lanes, [&](unsigned lane) {
      named |= masks[lane];
      if ((masks[lane] >> lane & 1) == 0)
        fail(instruction, warp, lane, Kind::divergent_barrier,
             "a lane calls a warp operation with a mask that leaves it out");
    });
    needed &= named;
  }
  if ((needed & ~path.lanes) != 0) return false;
  warp.partners = path.lanes;
  if (instruction.flow == Flow::named_lanes) offer(instruction, warp, path.lanes);
  instruction.run(instruction, warp, path.lanes);
  return true;
}

bool release_lanes(Warp& warp) {
  for (Path& path : warp.paths) {
    if (path.is != Path::Is::waiting_for_lanes) continue;
    const Instruction& instruction = instruction_of(warp, path);
    if (run_if_gathered(instruction, warp, path)) {
      path = {path.next + 1, path.lanes, path.depth};
      return true;
    }
    for (Lanes left = instruction.flow == Flow::named_lanes ? path.lanes : 0; left != 0;) {
      const Lanes mask = masks_of(instruction, warp)[std::countr_zero(left)];
      const Lanes group = gathered(warp, instruction.run, mask);
      left &= ~group;
      if ((mask & warp.live & ~group) != 0) continue;
      run_together(warp, group);
      return true;
    }
  }
  return false;
}

bool arrive(Warp& warp) {
  if (warp.paths.empty() || warp.paths[0].is != Path::Is::at_barrier) return false;
  const unsigned number = barrier_number(warp, warp.paths[0]);
  for (const Path& path : warp.paths) {
    if (path.is != Path::Is::at_barrier || barrier_number(warp, path) != number) return false;
  }
  Barrier& barrier = warp.block->barriers[number];
  const std::uint32_t own = 1U << warp.number;
  if ((barrier.waiting & own) != 0) return false;
  const BarrierForm::Is is = form_of(instruction_of(warp, warp.paths[0])).is;
  barrier.expected = barrier_source(warp, warp.paths[0], 1, std::countr_zero(warp.paths[0].lanes));
  ++barrier.arrivals;
  for (const Path& path : warp.paths) {
    if (form_of(instruction_of(warp, path)).is <= BarrierForm::Is::arrive) continue;
    barrier.voters += std::popcount(path.lanes);
    for_lanes(path.lanes, [&](unsigned lane) { barrier.votes += barrier_source(warp, path, 2, lane); });
  }
  if (barrier.expected != 0) barrier.known = warp.block->grid.ordering.join(barrier.known, release(warp, all_lanes));
  if (is == BarrierForm::Is::arrive) {
    leave_barrier(warp, barrier);
  } else {
    barrier.waiting |= own;
  }
  // One with a count is done with as soon as it is full, since the next warp may want to use it again.
  return (barrier.expected != 0 && pass_barriers(*warp.block)) || is == BarrierForm::Is::arrive;
}

bool pass_barriers(Block& block) {
  bool passed = false;
  for (Barrier& barrier : block.barriers) {
    if (barrier.arrivals == 0) continue;
    const bool whole = barrier.waiting == block.live;
    if (!whole && (barrier.expected == 0 || barrier.arrivals * warp_lanes < barrier.expected)) continue;
    // Threads that have returned count as arrived, but only at a barrier for all.
    if (barrier.arrivals * warp_lanes < barrier.expected && barrier.expected < block.warps.size() * warp_lanes)
      continue;
    if (barrier.expected == 0) require_one_barrier(block);
    for_lanes(barrier.waiting, [&](unsigned number) {
      acquire(block.warps[number], barrier.known);
      leave_barrier(block.warps[number], barrier);
    });
    if (whole && (barrier.expected == 0 || barrier.expected >= block.warps.size() * warp_lanes))
      synchronise_block(block);
    barrier = {};
    passed = true;
  }
  return passed;
}

void fail_divergent(Block& block) {
  std::vector<Waiter> waiters;
  for (Warp& warp : block.warps) {
    for (const Path& path : warp.paths) waiters.push_back({&warp, &path});
  }
  std::stable_partition(waiters.begin(), waiters.end(),
                        [](const Waiter& each) { return each.path->is == Path::Is::waiting_for_lanes; });
  const auto elsewhere = [&](const Waiter& each) { return each.path->next != waiters[0].path->next; };
  const auto absent = std::find_if(waiters.begin(), waiters.end(), elsewhere);
  fail_apart(waiters[0], absent == waiters.end() ? waiters[0] : *absent);
}

}  // namespace warplab::emulator
