// Finds races between host code and unfinished work. Host code is not instrumented, so the pages that such work has
// touched are protected, and the first access to each of them is examined.
#pragma once

namespace warplab::emulated {

// Installs the signal handler, in front of the one that reports crashes.
void watch_host_accesses();

// The runtime and the engine work between these two, under the runtime's lock.
void lift_page_guards();
void set_page_guards();

}  // namespace warplab::emulated
