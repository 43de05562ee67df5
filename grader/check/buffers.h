// Fills the arena before a call, and afterwards looks for writes where there should be none.
#pragma once
#include <optional>

#include "common/contents.h"
#include "grader/model/finding.h"
#include "grader/protocol/arena.h"

namespace warplab {

void fill_buffers(const Arena& arena, const Contents& contents);
void fill_guards(const Arena& arena, const Contents& contents);

// A changed guard zone, a changed input, or a change between the rows of the output.
std::optional<Finding> find_stray_write(const Arena& arena, const Contents& contents);

}  // namespace warplab
