#pragma once
#include <cstddef>
#include <functional>

namespace warplab {

// Starting 16 threads takes about a millisecond, so work that is short and frequent asks for kept ones. These sleep
// between uses, and may run on the cores that the thread which first needed them could.
enum class Threads { fresh, kept };

// Calls `job` with each index below `count`, on up to `workers` threads. The first exception stops it and is rethrown.
void for_each_parallel(std::size_t count, int workers, const std::function<void(std::size_t)>& job,
                       Threads threads = Threads::fresh);

}  // namespace warplab
