#pragma once
#include <cstddef>
#include <functional>

namespace warplab {

// Calls `job` with each index below `count`, on up to `workers` threads. The first exception stops it and is rethrown.
void for_each_parallel(std::size_t count, int workers, const std::function<void(std::size_t)>& job);

}  // namespace warplab
