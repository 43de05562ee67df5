#include "grader/student/loops.h"

#include <algorithm>

#include "common/text.h"
#include "grader/compile/lines.h"
#include "grader/compile/steps.h"
#include "grader/compile/x86.h"

namespace warplab {
namespace {

// Counting cycles needs rights that students lack. But each of these additions waits for the last, and takes one.
double measure_gigahertz() {
  constexpr int turns = 200'000;
  constexpr int additions = 32;
  double best_us = 1e9;
  for (int attempt = 0; attempt < 9; ++attempt) {
    const Clock::time_point start = Clock::now();
    std::uint64_t sum = 1;
    for (int turn = 0; turn < turns; ++turn) {
#pragma GCC unroll 32
      for (int index = 0; index < additions; ++index) {
        sum += sum;
        asm volatile("" : "+r"(sum));
      }
    }
    best_us = std::min(best_us, microseconds_since(start));
  }
  return 1e-3 * turns * additions / best_us;
}

bool is_backward_jump(const Instruction& instruction) {
  return instruction.mnemonic.starts_with('j') && instruction.mnemonic != "jmp" &&
         leading_number<std::uint64_t>(instruction.operands, 16) <= instruction.address.offset &&
         !instruction.operands.starts_with('*');
}

}  // namespace

CpuProfile profile_loops(const Lab& lab, const Program& program) {
  const Compiled compiled = read_compiled(lab, *program.build_folder);
  const std::vector<Instruction> code =
      instructions_in(compiled.object, reachable_sections(compiled.object, compiled.entries.symbols));
  CpuProfile profile{{}, measure_gigahertz()};
  for (auto jump = code.rbegin(); jump != code.rend(); ++jump) {
    if (!is_backward_jump(*jump)) continue;
    const auto start = leading_number<std::uint64_t>(jump->operands, 16);
    const auto end = std::find_if(jump, code.rend(), [&](const Instruction& each) {
      return each.address.section != jump->address.section || each.address.offset < start;
    });
    if (std::any_of(jump + 1, end, is_backward_jump)) continue;
    const std::vector<Place> places = places_of(program.source(), compiled.object, jump->address);
    if (places.empty()) continue;
    Loop& loop = profile.loops.emplace_back(Loop{places[0], static_cast<int>(end - jump)});
    for (auto instruction = jump; instruction != end; ++instruction) {
      if (!contains(instruction->operands, "mm") || !is_packed_arithmetic(*instruction)) continue;
      ++loop.packed;
      loop.bits = std::max(loop.bits, contains(instruction->operands, "%ymm") ? 256 : 128);
    }
  }
  std::stable_sort(profile.loops.begin(), profile.loops.end(),
                   [](const Loop& left, const Loop& right) { return left.place.line < right.place.line; });
  return profile;
}

}  // namespace warplab
