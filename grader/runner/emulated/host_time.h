// Limits the processor time of the host code. The engine has a limit of its own, which counts instructions.
#pragma once

namespace warplab::emulated {

// Starts the count again. Past `seconds`, the program ends with Kind::timeout. 0 for no limit.
void limit_host_time(double seconds);

}  // namespace warplab::emulated
