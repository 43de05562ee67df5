#include "grader/emulator/checks/unset_marks.h"

#include "grader/emulator/checks/bounds.h"
#include "grader/emulator/checks/findings.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {

void pass_marks_on(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const std::size_t results = instruction.options[0];
  const auto role = static_cast<Role>(instruction.options[1]);
  const std::uint32_t here = code_of(warp).index_of(instruction) + 2;
  const auto source = [&](std::size_t index) {
    return warp.values<std::uint32_t>(instruction.operands[results + index]);
  };
  PerLane<std::uint32_t> marks;
  std::copy_n(source(0), warp_lanes, marks.begin());
  if (role == Role::selects) {
    for (unsigned lane = 0; lane < warp_lanes; ++lane)
      marks[lane] = source(2)[lane] != 0 ? marks[lane] : source(1)[lane];
  }
  for (std::size_t index = 1; role != Role::selects && results + index < instruction.operands.size(); ++index) {
    const std::uint32_t* const other = source(index);
    for (unsigned lane = 0; lane < warp_lanes; ++lane)
      marks[lane] = role == Role::moves ? std::min(marks[lane], other[lane]) : std::max(marks[lane], other[lane]);
  }
  if (role == Role::computes) std::replace(marks.begin(), marks.end(), never_set, here);
  for (std::size_t index = 0; index < results; ++index)
    set_lanes(warp.values<std::uint32_t>(instruction.operands[index]), marks, lanes);
}

void check_mark(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const std::uint32_t* const marks = warp.values<std::uint32_t>(instruction.operands[0]);
  const Code& code = code_of(warp);
  const bool may_be_padding = instruction.options[0] != choice && instruction.options[1] != 0;
  for_lanes(lanes, [&](unsigned lane) {
    if (marks[lane] == 0 || (may_be_padding && marks[lane] == never_set)) return;
    const bool anywhere = instruction.options[0] == stored_anywhere;
    const Space space = anywhere ? space_at(warp.values<std::uint64_t>(instruction.operands[1])[lane]) : Space::generic;
    if (space == Space::local && marks[lane] == never_set) return;
    const std::uint32_t read = marks[lane] == never_set ? code.index_of(instruction) : marks[lane] - 2;
    const bool certain =
        (instruction.options[0] == stored_globally || space == Space::global) && marks[lane] != never_set;
    if (code.is_deep_in_library(read) || !is_news(warp, Kind::uninitialized_read, read, certain ? 1 : 0)) return;
    report(code.instructions[read], warp, lane,
           {.kind = Kind::uninitialized_read,
            .message = {"this reads a local variable that has not been given a value"},
            .hint = {"a variable starts as garbage: give it a value where you declare it."},
            .warning = certain ? 0U : 1U},
           "read");
  });
}

}  // namespace warplab::emulator
