// Fills the host buffers of a timed GPU call, quickly.
#pragma once
#include "common/contents.h"
#include "grader/protocol/arena.h"

namespace warplab {

// Writes the same bytes as fill_buffers, on several threads and past the processor's caches. A GPU's copy of data that
// other cores still hold can take twice as long, and is erratic.
void stream_buffers(const Arena& arena, const Contents& contents, int threads);

}  // namespace warplab
