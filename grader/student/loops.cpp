#include "grader/student/loops.h"

#include <algorithm>

#include "common/text.h"
#include "grader/compile/lines.h"
#include "grader/compile/steps.h"
#include "grader/compile/x86.h"
#include "grader/student/clock_speed.h"

namespace warplab {
namespace {

bool is_backward_jump(const Instruction& instruction) {
  return instruction.jump_target && *instruction.jump_target <= instruction.address.offset;
}

}  // namespace

CpuProfile profile_loops(const Lab& lab, const Program& program) {
  const Compiled compiled = read_compiled(lab, *program.build_folder);
  const std::vector<Instruction> code =
      instructions_in(compiled.object, reachable_sections(compiled.object, compiled.entries.symbols));
  CpuProfile profile{{}, measure_gigahertz()};
  for (auto jump = code.rbegin(); jump != code.rend(); ++jump) {
    if (!is_backward_jump(*jump)) continue;
    const std::uint64_t start = *jump->jump_target;
    const auto end = std::find_if(jump, code.rend(), [&](const Instruction& each) {
      return each.address.section != jump->address.section || each.address.offset < start;
    });
    if (std::any_of(jump + 1, end, is_backward_jump)) continue;
    const std::vector<Place> places = places_of(compiled.object, jump->address);
    if (places.empty()) continue;
    Loop& loop = profile.loops.emplace_back(Loop{places[0], static_cast<int>(end - jump)});
    for (auto instruction = jump; instruction != end; ++instruction) {
      if (!is_packed_arithmetic(*instruction)) continue;
      ++loop.packed;
      loop.bits = std::max(loop.bits, instruction->vector_bits);
    }
  }
  std::stable_sort(profile.loops.begin(), profile.loops.end(),
                   [](const Loop& left, const Loop& right) { return left.place.line < right.place.line; });
  return profile;
}

}  // namespace warplab
