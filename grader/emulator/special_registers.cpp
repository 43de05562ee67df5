#include "grader/emulator/special_registers.h"

#include <algorithm>

#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator {
namespace {

struct SpecialRegister {
  std::string_view name;
  std::uint64_t (*value)(const Warp& warp, unsigned lane, unsigned axis);
  bool by_block = false;
};

const Launch& launch_of(const Warp& warp) { return warp.block->grid.launch; }

// As in cooperative groups, two registers hold the address of a word for the barrier. Without it, a kernel traps.
std::uint64_t workspace(const Warp& warp) {
  return launch_of(warp).cooperative ? warp.block->grid.machine.grid_workspace->address : 0;
}

#define WARPLAB_VALUE(expression)                                       \
  []([[maybe_unused]] const Warp& warp, [[maybe_unused]] unsigned lane, \
     [[maybe_unused]] unsigned axis) -> std::uint64_t { return expression; }

constexpr std::array special_registers{
    SpecialRegister{"%tid", WARPLAB_VALUE(thread_index(warp, lane)[axis])},
    SpecialRegister{"%ntid", WARPLAB_VALUE(launch_of(warp).block[axis])},
    SpecialRegister{"%ctaid", WARPLAB_VALUE(warp.block->index[axis]), true},
    SpecialRegister{"%nctaid", WARPLAB_VALUE(launch_of(warp).grid[axis])},
    SpecialRegister{"%smid", WARPLAB_VALUE(warp.block->number % Device::multiprocessors), true},
    SpecialRegister{"%nsmid", WARPLAB_VALUE(Device::multiprocessors)},
    SpecialRegister{"%laneid", WARPLAB_VALUE(lane)},
    SpecialRegister{"%warpid", WARPLAB_VALUE(warp.number)},
    SpecialRegister{"%nwarpid", WARPLAB_VALUE(64)},
    SpecialRegister{"%lanemask_eq", WARPLAB_VALUE(1U << lane)},
    SpecialRegister{"%lanemask_lt", WARPLAB_VALUE((1U << lane) - 1)},
    SpecialRegister{"%lanemask_le", WARPLAB_VALUE((2U << lane) - 1)},
    SpecialRegister{"%lanemask_ge", WARPLAB_VALUE(all_lanes << lane)},
    SpecialRegister{"%lanemask_gt", WARPLAB_VALUE(all_lanes << lane << 1)},
    SpecialRegister{"%dynamic_smem_size", WARPLAB_VALUE(launch_of(warp).dynamic_shared_bytes)},
    SpecialRegister{"%total_smem_size", WARPLAB_VALUE(warp.block->shared.size())},
    SpecialRegister{"%envreg1", WARPLAB_VALUE(workspace(warp) >> 32)},
    SpecialRegister{"%envreg2", WARPLAB_VALUE(workspace(warp))}};

#undef WARPLAB_VALUE

}  // namespace

std::optional<unsigned> special_register_named(std::string_view name) {
  unsigned axis = 0;
  if (name.size() > 2 && name[name.size() - 2] == '.') {
    axis = name.back() - 'x';
    name.remove_suffix(2);
  }
  for (unsigned index = 0; index < special_registers.size(); ++index) {
    if (special_registers[index].name == name && axis < 3) return 3 * index + axis;
  }
  return std::nullopt;
}

bool differs_by_block(unsigned which) { return special_registers[which / 3].by_block; }

void fill_special_register(Warp& warp, unsigned which, Register where) {
  const SpecialRegister& special = special_registers[which / 3];
  auto* const values = warp.values<std::uint32_t>(where);
  if (special.by_block) {
    std::fill_n(values, warp_lanes, special.value(warp, 0, which % 3));
  } else {
    for (unsigned lane = 0; lane < warp_lanes; ++lane) values[lane] = special.value(warp, lane, which % 3);
  }
}

}  // namespace warplab::emulator
