// Runs the paths of one warp. The one that lags behind goes first, so that the paths meet again.
#include "grader/emulator/scheduler/waiting.h"

namespace warplab::emulator {
namespace {

// A loop that looks at a flag this often may be waiting for it.
constexpr unsigned polls_per_turn = 32;

class Turn {
 public:
  explicit Turn(Warp& warp) : warp_(warp), grid_(warp.block->grid) {}

  void run() {
    do {
      while (take_first_path()) grid_.listeners.empty() ? follow<false>() : follow<true>();
    } while (!warp_.paths.empty() && (release_lanes(warp_) || arrive(warp_)));
  }

 private:
  // Takes it out of the warp's list. Returns false if none is ready.
  bool take_first_path() {
    std::vector<Path>& paths = warp_.paths;
    const auto lags = [](const Path& left, const Path& right) {
      if ((left.is == Path::Is::ready) != (right.is == Path::Is::ready)) return left.is == Path::Is::ready;
      return left.depth != right.depth ? left.depth > right.depth : left.next < right.next;
    };
    const auto first = std::min_element(paths.begin(), paths.end(), lags);
    if (first == paths.end() || first->is != Path::Is::ready) return false;
    path_ = *first;
    paths.erase(first);
    meeting_point_ = UINT32_MAX;
    std::erase_if(paths, [&](const Path& other) {
      if (other.is != Path::Is::ready || other.depth != path_.depth) return false;
      if (other.next == path_.next) path_.lanes |= other.lanes;
      if (other.next != path_.next) meeting_point_ = std::min(meeting_point_, other.next);
      return other.next == path_.next;
    });
    return true;
  }

  // Runs the path until it waits, parts, or comes up to another.
  template <bool watched>
  void follow() {
    const Instruction* const instructions = grid_.code.instructions.data();
    std::uint64_t spent = 0;
    for (bool goes_on = true; goes_on;) {
      if (path_.next >= meeting_point_) {
        add_path(warp_, path_);
        break;
      }
      const Instruction& instruction = instructions[path_.next];
      spent += instruction.cost;
      Lanes lanes = path_.lanes;
      if (instruction.guarded)
        lanes &=
            lanes_where(warp_.values<std::uint32_t>(instruction.guard)) ^ (instruction.guard_negated ? all_lanes : 0);
      if constexpr (watched) tell(instruction, lanes);
      if (instruction.flow == Flow::next || lanes == 0) {
        if (lanes != 0) instruction.run(instruction, warp_, lanes);
        ++path_.next;
      } else {
        goes_on = steer(instruction, lanes);
      }
    }
    grid_.spent += spent;
  }

  void tell(const Instruction& instruction, Lanes lanes) const {
    for (Listener* const listener : grid_.listeners) {
      if (lanes != 0) listener->on_step(instruction, warp_, lanes);
      if (instruction.flow == Flow::branch && instruction.guarded)
        listener->on_branch(instruction, warp_, path_.lanes, lanes);
    }
  }

  // For each round of a loop, and each call.
  bool must_give_way() {
    if (++warp_.rounds < grid_.rounds_per_turn && warp_.polls < polls_per_turn) return false;
    warp_.rounds = warp_.polls = 0;
    return true;
  }

  // Returns whether the path goes on. Otherwise its lanes are back in the warp's list, or have ended.
  bool steer(const Instruction& instruction, Lanes lanes) {
    const bool parts = lanes != path_.lanes;
    if (parts) add_path(warp_, {path_.next + 1, path_.lanes & ~lanes, path_.depth});
    path_.lanes = lanes;
    switch (instruction.flow) {
      case Flow::branch:
        if (instruction.target <= path_.next && must_give_way()) path_.is = Path::Is::giving_way;
        path_.next = instruction.target;
        break;
      case Flow::whole_warp:
      case Flow::named_lanes:
        if (run_if_gathered(instruction, warp_, path_)) {
          ++path_.next;
        } else {
          path_.is = Path::Is::waiting_for_lanes;
        }
        break;
      case Flow::barrier:
        path_.is = Path::Is::at_barrier;
        break;
      default:
        leave(instruction);
        return false;
    }
    if (!parts && path_.is == Path::Is::ready) return true;
    add_path(warp_, path_);
    return false;
  }

  void leave(const Instruction& instruction) {
    if (instruction.flow == Flow::exit) {
      warp_.live &= ~path_.lanes;
      if (path_.depth > 0) for_lanes(path_.lanes, [&](unsigned lane) { warp_.frames[lane].clear(); });
      return;
    }
    if (instruction.flow == Flow::call_return) return return_from_call(instruction, warp_, path_);
    instruction.flow == Flow::call ? call(instruction, warp_, path_) : jump(instruction);
    if (!must_give_way()) return;
    for (Path& path : warp_.paths) path.is = (path.lanes & path_.lanes) != 0 ? Path::Is::giving_way : path.is;
  }

  void jump(const Instruction& instruction) {
    const std::vector<std::uint32_t>& targets = grid_.code.jump_tables[instruction.target];
    for_lanes(path_.lanes, [&](unsigned lane) {
      const std::uint32_t index = warp_.values<std::uint32_t>(instruction.operands[0])[lane];
      if (index >= targets.size())
        fail(instruction, warp_, lane, Kind::undefined_behavior, "this switch has no case for its value");
      add_path(warp_, {targets[index], 1U << lane, path_.depth});
    });
  }

  Warp& warp_;
  Grid& grid_;
  Path path_;
  std::uint32_t meeting_point_ = UINT32_MAX;
};

}  // namespace

void add_path(Warp& warp, const Path& path) {
  for (Path& other : warp.paths) {
    if (other.next != path.next || other.depth != path.depth || other.is != path.is) continue;
    other.lanes |= path.lanes;
    return;
  }
  warp.paths.push_back(path);
}

bool run_warp(Warp& warp) {
  Turn(warp).run();
  bool gave_way = false;
  for (Path& path : warp.paths) {
    gave_way = gave_way || path.is == Path::Is::giving_way;
    if (path.is == Path::Is::giving_way) path.is = Path::Is::ready;
  }
  return gave_way;
}

}  // namespace warplab::emulator
