// What a card allows a kernel.
#pragma once
#include "grader/runner/emulated/module.h"

namespace warplab::emulated {

std::uint64_t most_dynamic_shared_bytes(const HostKernel& kernel);
std::uint64_t most_threads(const HostKernel& kernel);
// How many of its blocks a multiprocessor holds at once.
int resident_blocks(const HostKernel& kernel, std::uint64_t threads, std::uint64_t dynamic_shared_bytes);

}  // namespace warplab::emulated
