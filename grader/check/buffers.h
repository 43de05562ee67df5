// Fills the arena before a call, and afterwards looks for writes where there should be none.
#pragma once
#include <optional>
#include <vector>

#include "common/contents.h"
#include "grader/model/finding.h"
#include "grader/protocol/arena.h"
#include "grader/protocol/blank_outputs.h"

namespace warplab {

// For the outputs that can be left blank: those that start as garbage.
GarbageKeys garbage_keys_of(const Contents& contents);

// All but those that are left blank.
void fill_buffers(const Arena& arena, const Contents& contents, const GarbageKeys& blank = {});
void fill_guards(const Arena& arena, const Contents& contents);

// A changed guard zone, a changed input, or a change between the rows of an output.
std::optional<Finding> find_stray_write(const Arena& arena, const Contents& contents);

// The positions of the output's elements that no longer hold their garbage. Of more than `most`, a random share of at
// least about half that many, which is the same each time.
std::vector<std::int64_t> sample_of_written(const Arena& arena, const Contents& contents, const BlankOutputs& blank,
                                            std::size_t most);

}  // namespace warplab
