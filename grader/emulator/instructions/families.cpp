#include "grader/emulator/instructions/families.h"

namespace warplab::emulator {

const Families& all_families() {
  static const Families& all = *[] {
    auto* const families = new Families;  // a static destructor of the program's may still launch a kernel
    for (const auto add : {add_arithmetic, add_matrices, add_textures, add_moves, add_control, add_loads_and_stores,
                           add_atomics, add_warp_operations, add_barriers, add_asynchronous_copies})
      add(*families);
    return families;
  }();
  return all;
}

}  // namespace warplab::emulator
